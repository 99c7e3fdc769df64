"""Each tool's real schema and reply, through the MCP helpers of the model makers' own SDKs. No model is called."""

import base64
import json

import pytest
from agents import RunContextWrapper, set_tracing_disabled
from agents.mcp import MCPServerStdio, MCPUtil
from anthropic.lib.tools import ToolError
from anthropic.lib.tools.mcp import async_mcp_tool
from google.genai import types as gemini
from google.genai._mcp_utils import mcp_to_gemini_tool
from jsonschema import Draft202012Validator

from support import AXIOM, free_port, stdio_client

set_tracing_disabled(True)
pytestmark = pytest.mark.parametrize("replies", ["full", "compact"])

# A tool, its arguments, and words that the model must get to read.
ANSWERS = [
    ("compute", {"problem": "int(x^n, x)", "steps": True}, "n != -1"),
    ("compute", {"problem": "mean(t.a)", "data": {"t": "a\n1\n2"}}, "3/2"),
    ("compute", {"problem": "print('a'); print(); print('b')"}, "a\n\nb"),
    ("compute", {"problem": "x = 1\nif x > 2:\n    print(x)"}, ""),
    ("compute", {"problem": "help(solve)"}, "solve("),
    ("verify", {"claim": "sqrt(x^2) = x"}, "FALSE"),
    ("plot", {"expression": "tan(x)", "x_min": -2, "x_max": "pi"}, "Poles: "),
    ("evaluate", {"expression": "x^2", "variables": {"x": 12}}, "144"),
    ("transform", {"expression": "x^2 - 1", "operation": "factor"}, "(x - 1)"),
    ("solve", {"equations": ["x + y = 10", "x - y = 2"]}, "6"),
    ("calculus", {"expression": "x", "operation": "integral", "lower": 0, "upper": "1/2"}, "1/8"),
    ("analyze_function", {"expression": "x^2 - 49"}, "-7"),
    ("solve_ode", {"equation": "y' = y", "initial_conditions": ["y(0) = 1"]}, "exp(x)"),
    ("matrix", {"matrix": [[1, "1/2"], [3, 4]], "operation": "determinant"}, "5/2"),
    ("statistics", {"data": [1, 2, 4]}, "mean"),
    ("regression", {"x": [1, 2, 3], "y": [2, 4, 7]}, "r_squared"),
    ("probability", {"distribution": "normal", "operation": "cdf", "x": 1}, "0.841"),
    ("hypothesis_test", {"test": "anova", "groups": [[1, 2], [3, 5]]}, "p_value"),
    ("number_theory", {"numbers": [12, 18], "operation": "lcm"}, "36"),
    ("convert_units", {"quantity": "1 km", "to_unit": "m"}, "1000"),
    ("notebook_list", {}, "ok"),
]
FAILURES = [
    ("compute", {"problem": "1 +"}, "Error: "),
    ("verify", {"claim": "0/0 = 1"}, "Error: "),
    ("plot", {"expression": "a*x"}, "has no value"),
    ("evaluate", {"expression": "1/0"}, "division by zero"),
]


def flags(replies):
    return ["mcp", "--replies", replies, "--tools", "engine,calculator,notebook", "--port", str(free_port())]


def check_text(blocks, words):
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    # Anthropic's API refuses a text block that is blank.
    assert texts and all(text.strip() for text in texts), texts
    assert words in "\n".join(texts), texts


async def test_anthropics_helpers(replies):
    async with stdio_client(*flags(replies)) as client:
        tools = {tool.name: async_mcp_tool(tool, client.session) for tool in (await client.list_tools()).tools}
        assert all(tool.to_dict()["input_schema"]["type"] == "object" for tool in tools.values())
        assert {name for name in tools if not name.startswith("notebook_")} <= {row[0] for row in ANSWERS}

        for name, arguments, words in ANSWERS:
            Draft202012Validator(tools[name].to_dict()["input_schema"]).validate(arguments)
            blocks = await tools[name].call(arguments)
            check_text(blocks, words)
            if name == "plot":
                source = blocks[0]["source"]
                assert source["media_type"] == "image/png" and base64.b64decode(source["data"]).startswith(b"\x89PNG")
                drawings = [block["source"]["data"][:4] for block in blocks if block["type"] == "document"]
                assert drawings == (["<svg"] if replies == "full" else [])

        for name, arguments, words in FAILURES:
            with pytest.raises(ToolError) as failure:
                await tools[name].call(arguments)
            check_text(failure.value.content, words)


async def test_openais_helpers(replies):
    context = RunContextWrapper(None)
    async with MCPServerStdio(
        {"command": str(AXIOM), "args": flags(replies)}, client_session_timeout_seconds=60
    ) as server:
        tools = {tool.name: tool for tool in await server.list_tools()}

        async def blocks_of(name, arguments):
            output = await MCPUtil.invoke_mcp_tool(server, tools[name], context, json.dumps(arguments))
            return [output] if isinstance(output, dict) else output

        for name, tool in tools.items():
            assert MCPUtil.to_function_tool(tool, server, False).params_json_schema == tool.input_schema
            # The SDK keeps out of strict mode any object that names no keys.
            parameters = tool.input_schema["properties"].values()
            is_open = not parameters or any(schema.get("type") == "object" for schema in parameters)
            assert MCPUtil.to_function_tool(tool, server, True).strict_json_schema or is_open, name

        for name, arguments, words in ANSWERS + FAILURES:
            check_text(await blocks_of(name, arguments), words)

        # A client that prefers the structured result sees the picture only if there is none.
        server.use_structured_content = replies == "compact"
        picture = (await blocks_of("plot", {"expression": "x"}))[0]
        assert picture["image_url"].startswith("data:image/png;base64,")


def check_gemini_rules(schema):
    """What Gemini's API asks of a schema beyond what its SDK checks."""
    if "anyOf" in schema:
        assert list(schema) == ["anyOf"], schema
    else:
        assert isinstance(schema["type"], str) and ("items" in schema) == (schema["type"] == "array"), schema
        assert "enum" not in schema or schema["type"] == "string" and all(schema["enum"]), schema
        assert set(schema.get("required", [])) <= set(schema.get("properties", {})), schema

    items = [schema["items"]] if "items" in schema else []
    for part in [*schema.get("anyOf", []), *schema.get("properties", {}).values(), *items]:
        check_gemini_rules(part)


async def test_geminis_schemas(replies):
    async with stdio_client(*flags(replies)) as client:
        for tool in (await client.list_tools()).tools:
            (declaration,) = mcp_to_gemini_tool(tool).function_declarations
            assert list(declaration.parameters.properties or {}) == list(tool.input_schema["properties"])
            # Other clients pass a schema on as it is.
            for schema in filter(None, [tool.input_schema, tool.output_schema]):
                gemini.Schema.model_validate(schema)
                check_gemini_rules(schema)

        for name, arguments, _ in ANSWERS + FAILURES:
            result = await client.call_tool(name, arguments)
            part = gemini.Part.from_function_response(name=name, response={"result": result})
            assert json.loads(part.model_dump_json())["function_response"]["response"]["result"]["content"]
