"""An openai-agents agent with one tool, plain and then streamed."""

import asyncio

from agents import Agent, Runner, function_tool, set_tracing_disabled

# Traces go to OpenAI, whatever the base URL is.
set_tracing_disabled(True)


@function_tool
def timer_start(length: int) -> str:
    """Start a countdown."""
    print("timer_start", length)
    return f"started {length}"


async def main():
    agent = Agent(name="Assistant", instructions="Be brief.", model="mine", tools=[timer_start])
    print((await Runner.run(agent, "set a timer for ten minutes")).final_output)
    streamed = Runner.run_streamed(agent, "倒计时五分钟")
    async for _ in streamed.stream_events():
        pass
    print(streamed.final_output)


asyncio.run(main())
