"""Calls every tool with the official Python SDK, which checks each answer against its output schema.

Usage: sdk_client.py BINARY URL TOKEN ARGUMENTS_BY_TOOL
"""

import asyncio
import json
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

BINARY, URL, TOKEN, ARGUMENTS = sys.argv[1:]


async def call_all(name: str, client: Client) -> None:
    async with client:
        tools = (await client.list_tools()).tools
        for tool in tools:
            result = await client.call_tool(tool.name, json.loads(ARGUMENTS).get(tool.name, {}))
            assert not result.is_error, result
            assert result.structured_content["freshness"]["stale"] is False, result
        assert (await client.read_resource("formd://schema")).contents
    print(f"{name}: {len(tools)} tools")


async def main() -> None:
    await call_all("stdio", Client(StdioServerParameters(command=BINARY, args=["mcp"], env=dict(os.environ))))
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}) as http:
        await call_all("http", Client(streamable_http_client(URL, http_client=http)))


asyncio.run(main())
