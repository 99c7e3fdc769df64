"""The servers when a client, a log, a disk or an operator lets them down."""

import json
import os
import resource
import signal
import socket
import subprocess
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import pytest

from server_support import FILE, admin, call, compute
from support import (
    AXIOM,
    SLOW,
    answers,
    axiom,
    children,
    eventually,
    free_port,
    processor_seconds,
    request,
    stdio_client,
)


def audited():
    return [json.loads(line)["client"] for line in Path("audit.log").read_text().splitlines()]


def test_a_client_that_never_reads_loses_its_connection(serve):
    port = serve("--read-timeout-seconds", 2, "--max-connections", 1).port
    body = json.dumps({"jsonrpc": "2.0", "id": "x" * 900_000, "method": "ping"})
    head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"

    def fill_the_only_connection():
        """Sends until the server is stuck in a reply. It fails if the last connection is still counted."""
        deaf = socket.create_connection(("127.0.0.1", port), 1)
        with suppress(ConnectionError), deaf:
            try:
                while True:
                    deaf.sendall(f"{head}\r\n\r\n{body}".encode())
            except TimeoutError:
                return deaf.dup()

    with eventually(fill_the_only_connection):
        eventually(lambda: answers(port, "/healthz"))


def test_a_log_that_nobody_reads_does_not_stop_the_server():
    port = free_port()
    with subprocess.Popen([AXIOM, "serve", "--port", str(port)], stderr=subprocess.PIPE, pipesize=4096) as server:
        try:
            eventually(lambda: answers(port, "/readyz"))
            assert {compute(port) for _ in range(300)} == {"42"} and answers(port, "/healthz")
            server.terminate()
            assert server.wait(20) == 0
        finally:
            server.kill()


@pytest.mark.parametrize("full", ["clients.json", "audit.log"])
def test_a_full_disk_leaves_no_false_or_torn_record(full):
    admin("create", "first")
    if full == "audit.log":
        Path(full).write_text(Path(full).read_text() * 10)
    before = {name: Path(name).read_text() for name in ("clients.json", "audit.log")}

    def limit_the_size_of_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before[full]) + 20,) * 2)

    failed = axiom("admin", "--file", "clients.json", "create", "lost", check=False, preexec_fn=limit_the_size_of_files)
    assert failed.returncode == 1 and full in failed.stderr
    assert {name: Path(name).read_text() for name in before} == before
    admin("create", "next")
    assert audited()[-2:] == ["first", "next"]


def test_the_remains_of_a_killed_writer_spoil_no_record():
    admin("create", "first")
    Path("clients.json.draft").write_text("never in force")
    with open("audit.log", "a") as log:
        print(json.dumps({"client": "lost", "file_sha256": sha256(b"never in force").hexdigest()}), file=log)
    admin("create", "second")
    assert audited() == ["first", "second"]

    with open("audit.log", "a") as log:
        log.write('{"torn')
    admin("create", "third")
    assert json.loads(Path("audit.log").read_text().splitlines()[-1])["client"] == "third"


def test_a_mistyped_restriction_shuts_its_client_out(serve):
    keys = {"Enabled": False, "disabled": True, "expires": "2020-01-01", "network": "10.0.0.0/8", "note": "a remark"}
    tokens = [admin("create", f"c{index}")["token"] for index in range(len(keys))]
    sound, server = Path("clients.json").read_text(), serve(*FILE)
    contents = json.loads(sound)
    for client, (key, value) in zip(contents["clients"], keys.items()):
        client[key] = value

    Path("clients.json").write_text(json.dumps(contents))
    eventually(lambda: all(f'unknown key "{key}"' in server.log.read_text() for key in keys))
    assert [compute(server.port, token=token) for token in tokens] == [403, 403, 403, 403, "42"]
    listing = axiom("admin", "--file", "clients.json", "list")
    assert 'did you mean "expires_at"' in listing.stderr and listing.stdout.count("misconfigured") == 4

    Path("clients.json").write_text(sound)
    eventually(lambda: compute(server.port, token=tokens[0]) == "42")


def test_a_missing_client_file_is_logged_and_the_server_is_not_ready(serve):
    token = admin("create", "alice")["token"]
    server = serve(*FILE)
    os.rename("clients.json", "elsewhere.json")
    eventually(lambda: "does not exist" in server.log.read_text())
    assert (request(server.port, "GET", "/readyz")[0], compute(server.port, token=token)) == (503, 401)

    os.rename("elsewhere.json", "clients.json")
    eventually(lambda: answers(server.port, "/readyz"))
    assert compute(server.port, token=token) == "42"


def test_a_malformed_host_is_refused(serve):
    port = serve().port
    for host in ["[::1].evil.example", "[::1]x", "[::1", "[localhost]", "localhost:80@evil.example", "localhost:x", ""]:
        assert compute(port, Host=host) == compute(port, Origin=f"http://{host}") == 403, host
    assert compute(port, Host="[::1]") == compute(port, Host="[::1]:80") == "42"


def test_a_batch_returns_each_id_as_it_was_written():
    command = [AXIOM, "batch", "--timeout-seconds", "100"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as batch:
        print(json.dumps({"id": 10**30 + 1, "problem": "6*7"}), file=batch.stdin, flush=True)
        assert json.loads(batch.stdout.readline())["id"] == 10**30 + 1

        print(json.dumps({"id": "slow", "problem": SLOW}), file=batch.stdin, flush=True)
        (worker,) = children(batch.pid)
        eventually(lambda: processor_seconds(worker) > 0.2)
        os.kill(worker, signal.SIGKILL)
        reply = json.loads(batch.stdout.readline())
        assert (reply["id"], reply["error"]["code"]) == ("slow", "internal")


async def test_deeply_nested_lists_come_back_over_mcp():
    async with stdio_client() as client:
        for depth in (126, 200):
            nested = "[" * depth + "1" + "]" * depth
            assert (await client.call_tool("compute", {"problem": nested})).structured_content["display"] == nested


def test_a_line_that_is_not_json_gets_a_reply_on_stdio():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen([AXIOM, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def ask(line):
            print(line, file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        assert ask("not JSON")["error"]["code"] == -32700
        assert "result" in ask(json.dumps({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}))
        reply = ask(json.dumps(call("half an emoji: \ud83d")))
        assert (reply["id"], reply["error"]["code"]) == (1, -32700)
        assert ask("\n" + json.dumps(call("6*7")))["result"]["structuredContent"]["display"] == "42"
        assert json.loads(server.communicate("{last\n")[0])["error"]["code"] == -32700
