#!/usr/bin/env python3
"""Loads `axiom serve` and a minimal SymPy MCP server in turn, and measures our memory. Needs Linux and wrk.

server_load.py [PATH_OF_AXIOM]
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Both engines read these as they are. Each request has its own number in place of N, so no cache can help.
PROBLEMS = ["N/7 + 2^10", "diff(x^3*sin(N*x), x)", "expand((x + N)^5)", "factor(x^2 - N^2)"]
HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-06-18",
}


def body(problem: str) -> str:
    return json.dumps(
        {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "compute", "arguments": {"problem": problem}},
        }
    )


@contextmanager
def running(command: list[str]) -> Iterator[tuple[int, str]]:
    """Starts a server on a free port, which is added to its command. Gives its process id and its URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server, url = subprocess.Popen([*command, str(port)], stderr=subprocess.DEVNULL), f"http://127.0.0.1:{port}/mcp"
    try:
        for _ in range(600):
            time.sleep(0.1)
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
        for problem in PROBLEMS:
            with urllib.request.urlopen(
                urllib.request.Request(url, body(problem.replace("N", "3")).encode(), HEADERS)
            ) as reply:
                if json.load(reply)["result"]["isError"]:
                    sys.exit(f"{command[0]} failed on {problem}")
        yield server.pid, url
    finally:
        server.terminate()
        server.wait()


def load(url: str, seconds: int) -> int:
    """The number of requests that were answered without an error, over 8 connections."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(f"""
            local bodies, count = {{{", ".join(f"[[{body(problem)}]]" for problem in PROBLEMS)}}}, 0
            right = 0
            function request()
              count = count + 1
              return wrk.format("POST", nil, nil, (bodies[count % #bodies + 1]:gsub("N", count)))
            end
            function response(status, headers, text) if text:find('"isError":false') then right = right + 1 end end
            function setup(thread) only = thread end
            function done() print("right " .. only:get("right")) end""")
        script.flush()
        headers = [part for name, value in HEADERS.items() for part in ("-H", f"{name}: {value}")]
        report = subprocess.check_output(
            ["wrk", "-t1", "-c8", f"-d{seconds}s", "-s", script.name, *headers, url], text=True
        )
    return int(re.findall(r"right (\d+)", report)[0])


def megabytes(pid: int) -> float:
    """The proportional set size of a process and its children."""
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]
    own = re.findall(r"(?m)^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
    return int(own[0]) / 1024 + sum(map(megabytes, children))


def main() -> None:
    axiom = sys.argv[1] if len(sys.argv) > 1 else "target/release/axiom"
    with running([axiom, "serve", "--port"]) as (pid, url):
        with running([sys.executable, str(Path(__file__).with_name("sympy_server.py"))]) as (peer_pid, peer_url):
            print(f"idle: axiom {megabytes(pid):.1f} MB with two workers, SymPy server {megabytes(peer_pid):.1f} MB")
            rounds = [(load(url, 4), load(peer_url, 4)) for _ in range(3)]
        ours, theirs = (sum(counts) / 12 for counts in zip(*rounds))
        print(f"requests a second: axiom {ours:.0f}, SymPy server {theirs:.0f}, ratio {ours / theirs:.1f}")
        sizes, total = [megabytes(pid)], 0
        while total < 100_000:
            total += load(url, 5)
            time.sleep(0.2)
            sizes.append(megabytes(pid))
        print(f"MB over {total} more requests:", " ".join(f"{size:.1f}" for size in sizes))


if __name__ == "__main__":
    main()
