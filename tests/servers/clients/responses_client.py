"""A tool-calling exchange in the Responses API, plain and then streamed."""

import json

from openai import OpenAI

client = OpenAI()
schema = {"type": "object", "properties": {"length": {"type": "number"}}, "required": ["length"]}
tools = [{"type": "function", "name": "timer_start", "parameters": schema}]


def plain(**request):
    return client.responses.create(model="mine", tools=tools, **request)


def streamed(**request):
    with client.responses.stream(model="mine", tools=tools, **request) as stream:
        return stream.get_final_response()


for ask, text in ((plain, "set a timer for ten minutes"), (streamed, "倒计时五分钟")):
    first = ask(input=text)
    [call] = first.output
    length = json.loads(call.arguments)["length"]
    print(call.name, length)
    result = {"type": "function_call_output", "call_id": call.call_id, "output": f"started {length}"}
    print(ask(input=[result], previous_response_id=first.id).output_text)
