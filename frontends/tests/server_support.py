"""Calls to the team server."""

import json

from support import axiom, request

FILE = ("--clients-file", "clients.json", "--clients-reload-seconds", "0.05")


def call(problem):
    return {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "compute", "arguments": {"problem": problem}},
    }


def compute(port, problem="6*7", token=None, **headers):
    """The answer, the code of a tool's error, or the status of a refusal."""
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    status, _, body = request(port, "POST", "/mcp", call(problem), headers)
    if status != 200:
        return status
    envelope = body["result"]["structuredContent"]
    return envelope["display"] if envelope["success"] else envelope["error"]["code"]


def admin(*arguments):
    return json.loads(axiom("admin", "--file", "clients.json", *arguments).stdout)
