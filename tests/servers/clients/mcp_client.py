"""Uses `intentd mcp` through the official SDK."""

import asyncio
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=["mcp"], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        names = [tool.name for tool in (await session.list_tools()).tools]
        assert "route" in names and "clock.now" in names and "backup.delete" not in names, names

        async def call(name, arguments):
            return (await session.call_tool(name, arguments)).model_dump_json()

        assert "timer.start" in await call("route", {"text": "倒计时五分钟"})
        assert "It is" in await call("clock.now", {})
        assert "must confirm" in await call("service.restart", {"service": "api", "env": "production"})
        assert "denied" in await call("backup.delete", {"id": "db-1"})
    print("passed")


asyncio.run(main())
