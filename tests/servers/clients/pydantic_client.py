"""A pydantic-ai agent with one tool, plain and then streamed."""

import asyncio

from pydantic_ai import Agent

agent = Agent("openai:mine", instructions="Be brief.")


@agent.tool_plain
def timer_start(length: int) -> str:
    """Start a countdown."""
    print("timer_start", length)
    return f"started {length}"


async def main():
    print((await agent.run("set a timer for ten minutes")).output)
    async with agent.run_stream("倒计时五分钟") as streamed:
        print(await streamed.get_output())


asyncio.run(main())
