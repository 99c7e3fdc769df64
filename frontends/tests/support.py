"""What several test files need."""

import http.client
import json
import os
import socket
import subprocess
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

ROOT = Path(__file__).resolve().parents[2]
AXIOM = Path(os.environ.get("AXIOM_BINARY", ROOT / "target/debug/axiom")).resolve()

# It runs until it is stopped, and needs little memory.
SLOW = "f(n, k) := when(n < 1, k, f(n - 1, 2*k) + f(n - 1, 2*k + 1)); f(60, 1)"


def stdio_client(*arguments, command=AXIOM, **options):
    return Client(StdioServerParameters(command=str(command), args=list(arguments), env=dict(os.environ)), **options)


def axiom(*arguments, check=True, **options):
    done = subprocess.run([AXIOM, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
    assert not check or done.returncode == 0, done.stderr
    return done


def text_of(result):
    return "\n".join(block.text for block in result.content if block.type == "text")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found


def children(pid):
    return [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]


def processor_seconds(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().split()[13]) / os.sysconf("SC_CLK_TCK")


def request(port, method, path, body=None, headers=None):
    """The status, the headers and the body, which is parsed if it is JSON."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        data = body if isinstance(body, (bytes, type(None))) else json.dumps(body)
        connection.request(method, path, data, {"Content-Type": "application/json", **(headers or {})})
        response = connection.getresponse()
        text = response.read().decode()
        is_json = response.getheader("Content-Type", "").startswith("application/json")
        return response.status, response.headers, json.loads(text) if is_json else text
    finally:
        connection.close()


def answers(port, path):
    try:
        return request(port, "GET", path)[0] == 200
    except OSError:
        return False
