"""What several test files need."""

import os
import socket
import subprocess
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

ROOT = Path(__file__).resolve().parents[2]
AXIOM = Path(os.environ.get("AXIOM_BINARY", ROOT / "target/debug/axiom")).resolve()

# It runs for minutes, and needs little memory.
SLOW = "f(n) := when(n < 2, n, f(n - 1) + f(n - 2) + sin(n)*0); [f(22 + k/10^6) for k in 1..100000][0]"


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
