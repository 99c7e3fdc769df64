"""MCP on stdio, through the official Python client."""

import asyncio
import base64
import json
import subprocess
from xml.etree import ElementTree

import pytest

from server_support import call
from support import AXIOM, SLOW, axiom, request, stdio_client, text_of


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_three_tools_are_listed_and_answer(mode):
    async with stdio_client(mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["compute", "verify", "plot"]
        definitions = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
        # They must stay under 1,500 tokens, and were measured at 3.6 characters to a token.
        assert len(json.dumps(definitions, separators=(",", ":"))) < 5000

        answer = await client.call_tool("compute", {"problem": "diff(x^3, x)"})
        assert text_of(answer).endswith("\n\nThe answer is 3*x^2")
        assert answer.structured_content["display"] == "3*x^2"

        refuted = await client.call_tool("verify", {"claim": "(x+1)^2 = x^2+1"})
        assert text_of(refuted).startswith("Verified: FALSE ✗") and not refuted.is_error

        image, drawing, caption, *_ = (await client.call_tool("plot", {"expression": "tan(x)"})).content
        assert image.mime_type == "image/png" and base64.b64decode(image.data).startswith(b"\x89PNG")
        assert drawing.annotations.audience == ["user"] and len(drawing.resource.text) < 30_000
        assert ElementTree.fromstring(drawing.resource.text).get("width") == "600"
        assert caption.text == "Plot of f(x) = tan(x) over [-10, 10]"


async def test_a_failure_costs_one_request():
    # On a fast machine the remembered calls of `SLOW` fill so small a memory before the time is up.
    loop = "while True: pass"
    async with stdio_client("mcp", "--workers", "1", "--timeout-seconds", "0.5", "--memory-limit-mb", "32") as client:
        for problem, code in [("9^9^9^9", "limit"), ("1..4000000", "limit"), (loop, "timeout"), ("1 +", "syntax")]:
            failure = await client.call_tool("compute", {"problem": problem})
            assert failure.is_error and text_of(failure).startswith("Error: ")
            assert failure.structured_content["error"]["code"] == code, problem
            assert (await client.call_tool("compute", {"problem": "6*7"})).structured_content["display"] == "42"


async def test_a_cancelled_request_frees_its_worker():
    async with stdio_client("mcp", "--workers", "1", "--timeout-seconds", "1000") as client:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.call_tool("compute", {"problem": SLOW}), 0.5)
        answer = await asyncio.wait_for(client.call_tool("compute", {"problem": "6*7"}), 20)
        assert answer.structured_content["display"] == "42"


async def test_every_prompt_holds_its_arguments():
    async with stdio_client() as client:
        prompts = (await client.list_prompts()).prompts
        assert len(prompts) == 7
        for prompt in prompts:
            arguments = {argument.name: f"<{argument.name}>" for argument in prompt.arguments}
            message = (await client.get_prompt(prompt.name, arguments)).messages[0].content.text
            assert all(value in message for value in arguments.values()), prompt.name


async def test_the_name_axiom_math_sends_svg(tmp_path):
    (tmp_path / "axiom-math").symlink_to(AXIOM)
    async with stdio_client(command=tmp_path / "axiom-math") as client:
        image = (await client.call_tool("plot", {"expression": "x"})).content[0]
        assert image.mime_type == "image/svg+xml" and base64.b64decode(image.data).startswith(b"<svg")
        roots = (await client.call_tool("compute", {"problem": "solve(x^2+1=0,x)"})).structured_content
        assert (roots["method"], roots["data"]["solutions"]) == ("solve_equation", ["-i", "i"])


async def test_the_printed_set_up_needs_no_path_and_gives_compact_replies(monkeypatch):
    entry = json.loads(axiom("config", "claude-desktop").stdout)["mcpServers"]["axiom"]
    monkeypatch.setenv("PATH", "")
    async with stdio_client(*entry["args"], command=entry["command"]) as client:
        assert all(tool.output_schema is None for tool in (await client.list_tools()).tools)

        primes = await client.call_tool("compute", {"problem": "primerange(100000)"})
        assert primes.structured_content is None and primes.model_dump_json().count("99991") == 1
        envelope = await client.call_tool("compute", {"problem": "6*7", "format": "json"})
        assert json.loads(text_of(envelope))["display"] == "42"

        plot = await client.call_tool("plot", {"expression": "tan(x)"})
        image, caption = plot.content
        assert plot.structured_content is None and image.mime_type == "image/png" and "Poles: " in caption.text
        drawing, _ = (await client.call_tool("plot", {"expression": "x", "image_format": "svg"})).content
        assert drawing.resource.text.startswith("<svg")


def test_the_team_server_takes_the_setting_from_its_environment(serve, monkeypatch):
    monkeypatch.setenv("AXIOM_REPLIES", "compact")
    result = request(serve().port, "POST", "/mcp", call("6*7"))[2]["result"]
    assert result["content"] == [{"type": "text", "text": "Result: 42"}] and "structuredContent" not in result
    assert "--replies must be one of full, compact" in axiom("mcp", "--replies", "short", check=False).stderr


NOTICE = {"jsonrpc": "2.0", "method": "notifications/initialized"}
PING = {"jsonrpc": "2.0", "id": "ping", "method": "ping"}


def check_batches(ask):
    def outcomes(batch):
        return sorted((str(reply.get("id")), reply.get("error", {}).get("code", 0)) for reply in ask(batch))

    replies = {reply["id"]: reply["result"] for reply in ask([call("6*7"), NOTICE, PING])}
    assert replies.keys() == {1, "ping"} and replies[1]["structuredContent"]["display"] == "42"
    assert outcomes([PING, 7, PING, PING | {"id": 2, "method": "nothing"}]) == [
        ("2", -32601),
        ("None", -32600),
        ("ping", -32600),
        ("ping", 0),
    ]
    assert outcomes([PING | {"method": "initialize"}, PING | {"id": None}]) == [("None", -32600), ("ping", -32600)]
    for refused in [], [PING | {"id": number} for number in range(101)]:
        reply = ask(refused)
        assert reply["error"]["code"] == -32600 and "id" not in reply


def test_a_batch_on_stdio_gets_one_list():
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command = [AXIOM, "mcp", "--timeout-seconds", "1000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def ask(*messages):
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        assert ask(PING | {"method": "initialize", "params": hello})["result"]["protocolVersion"] == "2025-03-26"
        assert ask([NOTICE], PING)["id"] == "ping"
        check_batches(ask)

        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
        assert [reply["id"] for reply in ask([call(SLOW), PING], cancel)] == ["ping"]
        last = server.communicate(json.dumps([call("6*7") | {"id": 9}]) + "\n")[0].splitlines()[-1]
        assert json.loads(last)[0]["id"] == 9


def test_a_batch_over_http_gets_one_list(serve):
    port = serve().port
    check_batches(lambda batch: request(port, "POST", "/mcp", batch, {"MCP-Protocol-Version": "2025-03-26"})[2])
    assert request(port, "POST", "/mcp", [NOTICE])[0] == 202
    assert request(port, "POST", "/mcp", [PING], {"MCP-Protocol-Version": "2025-06-18"})[0] == 400


def test_a_refusal_has_no_null_id(serve):
    port = serve().port
    for method, path, body in [("GET", "/mcp", None), ("POST", "/", PING), ("POST", "/mcp", b"{"), ("POST", "/mcp", 7)]:
        reply = request(port, method, path, body)[2]
        assert "error" in reply and "id" not in reply, reply


def test_a_page_on_an_allowed_origin_can_call(serve):
    port = serve(
        "--allowed-origins", "https://app.example", "--auth-tokens", "page:0123456789abcdef0123456789abcdef"
    ).port
    origin = {"Origin": "https://app.example"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization, mcp-name"}

    status, headers, _ = request(port, "OPTIONS", "/mcp", headers=origin | asking)
    allowed = [headers[f"Access-Control-Allow-{part}"] for part in ("Origin", "Methods", "Headers", "Credentials")]
    assert (status, allowed) == (204, ["https://app.example", "POST", "authorization, mcp-name", None])
    for token, expected in [("0123456789abcdef" * 2, 200), ("wrong", 401)]:
        status, headers, _ = request(port, "POST", "/mcp", call("1"), origin | {"Authorization": f"Bearer {token}"})
        assert (status, headers["Access-Control-Allow-Origin"]) == (expected, "https://app.example")

    status, headers, _ = request(port, "OPTIONS", "/mcp", headers={"Origin": "https://other.example"} | asking)
    assert (status, headers["Access-Control-Allow-Origin"]) == (403, None)
    assert request(port, "OPTIONS", "/mcp")[0] == 405
