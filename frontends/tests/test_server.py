"""The team server, on loopback."""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import Client

from server_support import FILE, admin, call, compute
from support import AXIOM, ROOT, SLOW, answers, axiom, children, eventually, free_port, request

DEPLOY = ROOT / "frontends/http/deploy"


def has_metric(server, line):
    return line in request(server.port, "GET", "/metrics")[2].splitlines()


@pytest.mark.parametrize("mode", ["auto", "legacy", "2025-06-18"])
async def test_the_official_client_works(serve, mode, monkeypatch):
    if mode == "2025-06-18":
        monkeypatch.setattr("mcp.client.session.LATEST_HANDSHAKE_VERSION", mode)
    url = f"http://127.0.0.1:{serve().port}/mcp"
    async with Client(url, mode="auto" if mode == "auto" else "legacy") as client:
        assert client.protocol_version == {"auto": "2026-07-28", "legacy": "2025-11-25"}.get(mode, mode)
        assert len((await client.list_tools()).tools) == 3
        assert (await client.call_tool("compute", {"problem": "diff(x^3,x)"})).structured_content["display"] == "3*x^2"


def test_the_example_client_works(serve):
    url = f"http://127.0.0.1:{serve('--auth-tokens', 'me:secret').port}/mcp"
    command = [sys.executable, DEPLOY / "example_client.py", url, "6*7"]
    assert subprocess.check_output(command, env=os.environ | {"AXIOM_TOKEN": "secret"}, text=True) == "42\n"


def test_bad_requests_get_their_status(serve):
    port = serve("--max-request-body-bytes", 1000).port
    for method, path, body, headers, status, code in [
        ("GET", "/mcp", None, {}, 405, -32000),
        ("POST", "/other", call("1"), {}, 404, -32000),
        ("POST", "/mcp", b"{oops", {}, 400, -32700),
        ("POST", "/mcp", call("1" * 2000), {}, 413, -32000),
        ("POST", "/mcp", call("1"), {"Host": "elsewhere.example"}, 403, -32000),
        ("POST", "/mcp", call("1"), {"Origin": "https://elsewhere.example"}, 403, -32000),
        ("POST", "/mcp", call("1"), {"Origin": "null"}, 403, -32000),
        ("GET", "/metrics", None, {"Host": "elsewhere.example"}, 403, -32000),
    ]:
        found, _, reply = request(port, method, path, body, headers)
        assert (found, reply["error"]["code"]) == (status, code), (method, path, headers)
    assert request(port, "GET", "/mcp")[1]["Allow"] == "POST"
    assert compute(port, Host="LOCALHOST.:99", Origin="http://localhost:5173") == "42"
    health = request(port, "GET", "/health", headers={"Host": "elsewhere.example"})[2]
    assert health == {"status": "ok", "giac": True, "transport": "stateless"}


def test_a_bad_setting_is_named_at_the_start(monkeypatch):
    monkeypatch.setenv("MCP_CALC_MAX_QUEUE", "many")
    assert "MCP_CALC_MAX_QUEUE must be a number" in axiom("serve", check=False).stderr
    assert "--port must be" in axiom("serve", "--port", "70000", check=False).stderr
    assert "hunter2" not in axiom("serve", "--max-queue", "1", "--auth-tokens", "hunter2", check=False).stderr


def test_slow_senders_and_extra_connections_are_turned_away(serve):
    port = serve("--read-timeout-seconds", 1.5, "--max-connections", 2).port
    time.sleep(0.2)
    silent, slow = (socket.create_connection(("127.0.0.1", port), 20) for _ in range(2))
    slow.sendall(b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{")
    assert compute(port) == 503
    assert slow.recv(100).startswith(b"HTTP/1.1 408") and silent.recv(100) == b""
    eventually(lambda: compute(port) == "42")


def test_tokens_networks_and_expiry(serve):
    alice, old = admin("create", "alice")["token"], admin("create", "old", "--expires", "2020-01-01")["token"]
    office = admin("create", "office", "--network", "10.1.0.0/16")["token"]
    admin("create", "lab", "--network", "10.2.0.0/16", "--no-token")
    direct, proxied = serve(*FILE), serve(*FILE, "--trusted-proxies", "127.0.0.1")
    via = lambda hops: {"X-Forwarded-For": hops}  # noqa: E731
    assert [compute(direct.port, token=token) for token in (alice, None, "mcpc_wrong", old, office)] == [
        "42",
        401,
        401,
        403,
        403,
    ]
    assert compute(direct.port, "31337 + 1", **{"X-API-Key": alice}) == "31338"
    assert compute(direct.port, **via("10.2.0.9")) == 401
    assert compute(proxied.port, **via("10.2.0.9")) == compute(proxied.port, token=office, **via("10.1.0.9")) == "42"
    assert compute(proxied.port, **via("10.2.0.9, 192.0.2.1")) == 401

    fresh = admin("rotate", "alice")["token"]
    eventually(lambda: compute(direct.port, token=alice) == 401)
    assert has_metric(direct, 'mcp_calc_auth_failures_total{reason="expired"} 1')
    eventually(lambda: "reason=invalid_token" in direct.log.read_text().rpartition("status=ok")[2])
    public = [request(direct.port, "GET", "/metrics")[2], direct.log.read_text(), Path("audit.log").read_text()]
    assert "auth rejected: reason=expired client=old ip=127.0.0.1" in public[1]
    assert "tool=compute client=alice status=ok duration_ms=" in public[1]
    assert not any(
        secret in text for secret in (alice, fresh, "31337 + 1") for text in [*public, Path("clients.json").read_text()]
    )

    Path("clients.json").write_text("{broken")
    eventually(lambda: "last good one" in direct.log.read_text())
    assert (compute(direct.port, token=fresh), compute(direct.port)) == ("42", 401)


def test_the_admin_api_changes_clients_at_once(serve):
    port, boss = free_port(), {"Authorization": "Bearer top"}
    server = serve("--clients-file", "clients.json", "--admin-tokens", "boss:top", "--admin-port", port)
    assert request(port, "GET", "/clients")[0] == 401
    status, _, bob = request(port, "POST", "/clients", {"name": "bob"}, boss)
    assert status == 201 and compute(server.port, token=bob["token"]) == "42"
    assert request(port, "GET", "/clients", headers={"Authorization": f"Bearer {bob['token']}"})[0] == 401
    assert request(port, "POST", "/clients", {"name": "bob"}, boss)[0] == 409
    assert request(port, "PATCH", "/clients/bob", {"networks": ["nowhere"]}, boss)[0] == 400
    assert request(port, "PATCH", "/clients/bob", {"enabled": False}, boss)[2]["status"] == "disabled"
    assert compute(server.port, token=bob["token"]) == 403
    assert request(port, "DELETE", "/clients/bob", headers=boss)[0] == 200
    assert compute(server.port) == 401
    records = [json.loads(line) for line in Path("audit.log").read_text().splitlines()]
    assert [(record["actor"], record["action"]) for record in records] == [
        ("boss", action) for action in ("create", "disable", "delete")
    ]


def test_concurrent_and_killed_writers_lose_no_client():
    def create(index):
        writer = subprocess.Popen(
            [AXIOM, "admin", "--file", "clients.json", "create", f"c{index}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if index % 2:
            time.sleep(random.Random(index).uniform(0, 0.03))
            writer.kill()
        return writer.wait()

    with ThreadPoolExecutor(8) as threads:
        codes = list(threads.map(create, range(160)))
    assert set(codes) == {0, -signal.SIGKILL}
    names = {client["name"] for client in admin("list")["clients"]}
    assert names >= {f"c{index}" for index, code in enumerate(codes) if code == 0}
    admin("create", "last")
    assert names | {"last"} == {json.loads(line)["client"] for line in Path("audit.log").read_text().splitlines()}


def test_a_flood_gets_busy_and_another_client_is_still_served(serve):
    server = serve("--auth-tokens", "flood:f,calm:c", "--timeout-seconds", 0.3, "--max-queue-wait-seconds", 20)
    cases = (ROOT / "benches/scoreboard/cases/hostile.jsonl").read_text().splitlines()
    problems = [json.loads(line).get("problem", SLOW) for line in cases] + [SLOW] * 10
    done, outcomes = threading.Event(), Counter()

    def flood(seed):
        draw = random.Random(seed)
        while not done.wait(0.02):
            outcomes[compute(server.port, draw.choice(problems), "f")] += 1

    with ThreadPoolExecutor(16) as threads:
        floods = [threads.submit(flood, seed) for seed in range(16)]
        try:
            eventually(lambda: outcomes["busy"])
            assert [compute(server.port, token="c") for _ in range(15)] == ["42"] * 15
        finally:
            done.set()
        [flood.result() for flood in floods]
    assert not any(isinstance(outcome, int) for outcome in outcomes)


def test_overload_disconnects_and_killed_workers(serve):
    server = serve("--workers", 1, "--max-queue", 1, "--max-queue-wait-seconds", 0.3, "--timeout-seconds", 1000)
    with socket.create_connection(("127.0.0.1", server.port)) as leaver:
        body = json.dumps(call(SLOW))
        head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        leaver.sendall(f"{head}\r\n\r\n{body}".encode())
        eventually(lambda: has_metric(server, "mcp_calc_inflight_computations 1"))
        error = request(server.port, "POST", "/mcp", call("1"))[2]["result"]["structuredContent"]["error"]
        assert (error["code"], error["retryable"]) == ("busy", True) and "retry" in error["hint"]
    eventually(
        lambda: has_metric(server, 'mcp_calc_tool_calls_total{tool="compute",client="anonymous",status="cancelled"} 1')
    )
    assert compute(server.port) == "42"

    with ThreadPoolExecutor(1) as threads:
        victim = threads.submit(compute, server.port, SLOW)
        eventually(lambda: has_metric(server, "mcp_calc_inflight_computations 1"))
        for worker in children(server.pid):
            os.kill(worker, signal.SIGKILL)
        assert victim.result() == "internal"
    assert compute(server.port) == "42" and has_metric(server, "mcp_calc_pool_restarts_total 1")


def test_sigterm_finishes_the_running_request(serve):
    server = serve("--timeout-seconds", 1, "--log-format", "json")
    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(compute, server.port, SLOW)
        eventually(lambda: has_metric(server, "mcp_calc_inflight_computations 1"))
        server.terminate()
        assert running.result() == "timeout"
    assert server.wait(20) == 0
    assert json.loads(server.log.read_text().splitlines()[-1])["message"] == "worker pool stopped"


def test_the_inline_executor_needs_no_worker(serve):
    server = serve("--executor", "inline")
    assert compute(server.port) == "42" and not children(server.pid)


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_two_replicas_behind_nginx(serve, tmp_path):
    alice, bob = admin("create", "alice")["token"], admin("create", "bob")["token"]
    first, second, port = serve(*FILE), serve(*FILE), free_port()
    site = (DEPLOY / "nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    site = site.replace("axiom-1:3000", f"127.0.0.1:{first.port}").replace("axiom-2:3000", f"127.0.0.1:{second.port}")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    Path("nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {site} }}"
    )
    nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "nginx.log"])
    done, outcomes = threading.Event(), []

    def load():
        while not done.is_set():
            outcomes.append(compute(port, token=alice))

    with ThreadPoolExecutor(6) as threads:
        try:
            eventually(lambda: answers(port, "/readyz"))
            assert compute(port, token=bob) == "42"
            admin("disable", "bob")
            eventually(lambda: compute(first.port, token=bob) == compute(second.port, token=bob) == 403)
            loads = [threads.submit(load) for _ in range(6)]
            eventually(lambda: len(outcomes) > 500)
            first.terminate()
            assert first.wait(20) == 0
            stopped_at = len(outcomes)
            eventually(lambda: len(outcomes) > stopped_at + 500)
            done.set()
            [load.result() for load in loads]
        finally:
            done.set()
            nginx.terminate()
            nginx.wait()
    assert set(outcomes) == {"42"} and "client=alice status=ok" in first.log.read_text()
