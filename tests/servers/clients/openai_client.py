"""An ordinary tool-calling script, which takes its base URL and key from the environment."""

from openai import OpenAI

client = OpenAI()
schema = {"type": "object", "properties": {"length": {"type": "number"}}, "required": ["length"]}
tools = [{"type": "function", "function": {"name": "timer_start", "parameters": schema}}]


def request(text):
    return {"model": "mine", "messages": [{"role": "user", "content": text}], "tools": tools}


whole = client.chat.completions.create(**request("set a timer for ten minutes"))
with client.chat.completions.stream(**request("倒计时五分钟")) as stream:
    streamed = stream.get_final_completion()
for completion in (whole, streamed):
    function = completion.choices[0].message.tool_calls[0].function
    print(function.name, function.arguments)
print(client.chat.completions.create(**request("how are you")).choices[0].message.content)
chunks = client.chat.completions.create(**request("how are you"), stream=True)
print("".join(chunk.choices[0].delta.content for chunk in chunks))
