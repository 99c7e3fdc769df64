"""MCP on stdio, through the official Python client."""

import asyncio
import base64
import json
from xml.etree import ElementTree

import pytest

from support import AXIOM, SLOW, stdio_client, text_of


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_three_tools_are_listed_and_answer(mode):
    async with stdio_client(mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["compute", "verify", "plot"]
        definitions = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
        assert len(json.dumps(definitions, separators=(",", ":"))) < 4500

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
    async with stdio_client("mcp", "--workers", "1", "--timeout-seconds", "0.5", "--memory-limit-mb", "32") as client:
        for problem, code in [("9^9^9^9", "limit"), ("1..4000000", "limit"), (SLOW, "timeout"), ("1 +", "syntax")]:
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
