#!/usr/bin/env python3
"""Asks a team server one problem, with the official MCP client (`pip install mcp`).

AXIOM_TOKEN=mcpc_... example_client.py http://127.0.0.1:3000/mcp 'diff(x^3, x)'
"""

import asyncio
import os
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def ask(url: str, problem: str) -> int:
    token = os.environ.get("AXIOM_TOKEN")
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=60) as http:
        async with Client(streamable_http_client(url, http_client=http)) as client:
            result = await client.call_tool("compute", {"problem": problem})
    print(result.structured_content["display"], file=sys.stderr if result.is_error else sys.stdout)
    return int(result.is_error)


if __name__ == "__main__":
    sys.exit(asyncio.run(ask(sys.argv[1], sys.argv[2])) if len(sys.argv) == 3 else __doc__)
