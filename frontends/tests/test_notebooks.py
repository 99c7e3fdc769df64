"""Live notebooks, through an MCP client."""

import asyncio
import json
import os
import signal
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import nbformat

from support import SLOW, answers, axiom, eventually, request, stdio_client


@asynccontextmanager
async def agent(*flags):
    """Gives a function that calls `notebook_NAME`, and returns the reply or else the code of its error."""
    async with stdio_client("mcp", "--tools", "notebook", "--port", "0", *flags) as client:

        async def call(name, **arguments):
            result = await client.call_tool(f"notebook_{name}", arguments)
            reply = result.structured_content
            assert result.is_error != reply["ok"] and json.loads(result.content[0].text) == reply
            call.last = reply
            return reply if reply["ok"] else reply["error"]["code"]

        async def run(content, **arguments):
            cell = await call("insert_cell", content=content)
            return await call("run_cell", cell_id=cell["cell_id"], **arguments)

        call.run, call.client = run, client
        yield call


def session():
    return json.loads(Path(".axiom/session.json").read_text())


def as_person(tool, **arguments):
    headers = {"Authorization": f"Bearer {session()['auth_token']}"}
    return request(session()["port"], "POST", "/api/call", {"tool": tool, "arguments": arguments}, headers)[2]


async def test_definitions_outlive_an_abort_a_timeout_and_a_crash():
    async with agent("--timeout-seconds", "100") as call:
        assert len((await call.client.list_tools()).tools) == 3 + 19
        await call("create", title="Kernel")
        for content in ["2 + 4", "a := ans", "100"]:
            await call.run(content)
        running = asyncio.create_task(call.run(SLOW))
        while (await call("status"))["kernels"][0]["state"] != "busy":
            await asyncio.sleep(0.02)
        assert (await call("abort_evaluation"))["status"] == "abort_requested"
        assert (await running)["status"] == "aborted"
        assert (await call.run("7*a + ans"))["outputs"] == ["142"]
        assert (await call.run(SLOW, timeout_sec=0.2))["status"] == "timeout"
        kernel = (await call("status"))["kernels"][0]["pid"]
        os.kill(kernel, signal.SIGKILL)
        await asyncio.sleep(0.3)
        assert (await call.run("7*a"))["outputs"] == ["42"]
        for tool, status in [("restart_kernel", "restarted"), ("kill_kernel", "killed")]:
            await call.run("a := 6")
            assert (await call(tool))["status"] == status
            assert (await call.run("7*a"))["outputs"] == ["7*a"]


async def test_a_restored_kernel_repeats_a_call_that_changed_a_scripts_list():
    async with agent() as call:
        await call("create", title="Kernel")
        for content in ["from heapq import heappush\nitems = []", "heappush(items, 5)", "1 + 1"]:
            await call.run(content)
        os.kill((await call("status"))["kernels"][0]["pid"], signal.SIGKILL)
        await asyncio.sleep(0.3)
        assert (await call.run("print(items)"))["outputs"] == ["[5]"]


async def test_a_cancelled_call_stops_its_cell():
    async with agent("--timeout-seconds", "100") as call:
        await call("create", title="Kernel")
        running = asyncio.create_task(call.run(SLOW))
        while (await call("status"))["kernels"][0]["state"] != "busy":
            await asyncio.sleep(0.02)
        running.cancel()
        assert (await asyncio.wait_for(call.run("6*7"), 60))["outputs"] == ["42"]


async def test_targeting_lookup_and_large_outputs():
    async with agent("--strict-targeting", "1") as call:
        assert await call("list_cells") == "NOTEBOOK_NOT_SELECTED"
        first, second = [(await call("create", title="Twin"))["notebook_id"] for _ in range(2)]
        assert await call("insert_cell", content="1") == "EXPLICIT_NOTEBOOK_REQUIRED"
        assert await call("select", display_name="Twin") == "AMBIGUOUS_NOTEBOOK_NAME"
        assert await call("select", notebook_id="none") == "NOTEBOOK_NOT_FOUND"
        assert await call("read_cell", cell_id="none") == "BAD_REQUEST"
        assert (await call("set_visible", notebook_id=first, visible=False))["status"] == "hidden"
        as_person("close", notebook_id=first, discard=True)
        assert await call("list_cells", notebook_id=first) == "NOTEBOOK_CLOSED"
        lookups = [(await call("symbol_lookup", query=query))["status"] for query in ("Diff", "bessel", "qqqqqq")]
        assert lookups == ["found", "ambiguous", "not_found"]

        target = {
            "notebook_id": second,
            "cell_id": (await call("insert_cell", notebook_id=second, content="3^2000"))["cell_id"],
        }
        await call("run_cell", **target)
        artifact, digits, page = (
            (await call("get_cell_output", max_bytes=100, **target))["outputs"][0],
            "",
            {"next_offset": 0},
        )
        while not page.get("done"):
            page = await call(
                "read_artifact", artifact_id=artifact["artifact_id"], offset=page["next_offset"], limit=300
            )
            digits += page["data"]
        assert digits.split()[0] == str(3**2000)
        await call("modify_cell", content="ππ", **target)
        assert await call("read_artifact", artifact_id=artifact["artifact_id"]) == "BAD_REQUEST"
        cut = await call("read_cell", max_bytes=3, **target)
        assert (cut["content"], cut["truncated"]) == ("π", True)


async def test_saved_files_are_valid_and_keep_what_we_do_not_know(tmp_path):
    old = {
        "nbformat": 4,
        "nbformat_minor": 1,
        "metadata": {"custom": {"kept": True}},
        "cells": [
            {
                "cell_type": "code",
                "metadata": {"note": 1},
                "source": ["a := 6\r\n", "a*7"],
                "outputs": [],
                "execution_count": None,
            }
        ],
    }
    path = tmp_path / "old.ipynb"
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps(old, indent=1).replace("\n", "\r\n").encode())
    async with agent() as call:
        notebook = (await call("open", path=str(path)))["notebook_id"]
        assert (await call("run_cell", cell_id=(await call("list_cells"))["cells"][0]["cell_id"]))["outputs"] == ["42"]
        for content in ["1/0", "plot(tan(x))", "verify(a = 6)", "1/2x"]:
            await call.run(content)
        await call("insert_cell", content="Notes", style="Section")
        assert await call("save") == "PERMISSION_DENIED"
        as_person("set_permission", notebook_id=notebook, permission="save", allowed=True)
        assert (await call("save"))["status"] == "saved"
        saved = json.loads(path.read_text())
        nbformat.validate(saved)
        assert saved["metadata"] == old["metadata"] and saved["cells"][0]["metadata"]["note"] == 1

        path.write_text("changed elsewhere")
        assert await call("save") == "FILE_CHANGED" and path.read_text() == "changed elsewhere"
        fresh = (await call("create", title="../Fresh"))["notebook_id"]
        new_path = Path(as_person("save", notebook_id=fresh)["path"])
        nbformat.validate(json.loads(new_path.read_text()))
        assert new_path.parent.name == "notebooks"


async def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    async with agent() as call:
        for name, text, cause in [
            ("cut.ipynb", '{"nbformat": 4, "cells": [', "not valid JSON: EOF"),
            ("three.ipynb", '{"nbformat": 3, "worksheets": []}', "nbformat 3"),
            ("cell.ipynb", '{"nbformat": 4, "cells": [{"cell_type": "code", "source": 7}]}', "cell 1: its source"),
            ("cut.nb", 'Notebook[{Cell["1', "ends inside a string at line 1"),
        ]:
            (tmp_path / name).write_text(text)
            assert await call("open", path=str(tmp_path / name)) == "OPEN_FAILED"
            assert cause in call.last["error"]["message"] and (tmp_path / name).read_text() == text
        assert await call("open", path=str(tmp_path / "absent.ipynb")) == "FILE_NOT_FOUND"


async def test_a_second_process_proxies_and_takes_over_after_a_kill():
    with suppress(ExceptionGroup):  # The client of the process that is killed complains as it closes.
        async with agent() as first, agent() as second:
            await first("create", title="Durable")
            assert (await second("status"))["server"]["pid"] == session()["pid"]
            for index in range(20):
                await (first, second)[index % 2]("insert_cell", content=f"{index} + 1")
            before, token = await second("list_cells"), session()["auth_token"]
            unread = (await first("insert_cell", content="not read by the second"))["cell_id"]
            os.kill(session()["pid"], signal.SIGKILL)
            eventually(lambda: not answers(session()["port"], "/"))
            refusal = await second("modify_cell", cell_id=unread, content="lost")
            after, later_token = await second("list_cells"), session()["auth_token"]
    assert len(before["cells"]) == 20 and after["cells"][:20] == before["cells"]
    assert refusal == "CELL_CHANGED" and later_token == token


async def test_the_server_is_private_and_reports_on_itself():
    assert axiom("status", check=False).returncode == 1
    async with agent():
        port, token = session()["port"], {"Authorization": f"Bearer {session()['auth_token']}"}
        assert Path(".axiom/session.json").stat().st_mode & 0o777 == 0o600
        tries = [
            {},
            {"Authorization": "Bearer wrong"},
            token | {"Host": "elsewhere.example"},
            token | {"Origin": "http://localhost:1"},
            token,
        ]
        assert [request(port, "GET", "/status", headers=headers)[0] for headers in tries] == [401, 401, 403, 403, 200]
        assert request(port, "POST", "/mcp/call", b" " * (1 << 21), token)[0] == 413
        assert not request(port, "POST", "/mcp/call", {"tool": "set_permission"}, token)[2]["ok"]
        assert f"#token={session()['auth_token']}" in axiom("status").stdout
        assert "FAIL kernelspec" in axiom("doctor", check=False).stdout
        axiom("install")
        assert axiom("doctor").stdout.count("OK ") == 6
    assert axiom("status", check=False).returncode == 1
