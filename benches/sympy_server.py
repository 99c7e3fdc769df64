"""The peer of server_load.py: a minimal stateless MCP server over SymPy. Its argument is the port."""

import sys

import sympy
from mcp.server import MCPServer

server = MCPServer("sympy", log_level="WARNING")


@server.tool()
async def compute(problem: str) -> str:
    """Evaluates a SymPy expression. sympify runs Python, so this is for the benchmark only."""
    return str(sympy.sympify(problem))


server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]), stateless_http=True, json_response=True)
