"""Starts an MCP server, and prints what its web_fetch gives for each URL."""

import argparse
import asyncio
import os

from mcp import Client, StdioServerParameters
from mcp.types import TextContent


async def read(command: list[str], urls: list[str]) -> None:
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with Client(server) as client:
        for url in urls:
            result = await client.call_tool("web_fetch", {"url": url})
            for block in result.content:
                if isinstance(block, TextContent):
                    print(block.text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", action="append", required=True)
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    asyncio.run(asyncio.wait_for(read(arguments.command, arguments.url), timeout=120))


if __name__ == "__main__":
    main()
