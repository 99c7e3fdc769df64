"""The benchmark runner, against stand-ins on loopback for the providers and for the row server."""

import json
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlparse
from xml.etree import ElementTree

import pytest

from support import AXIOM, ROOT, axiom, eventually

KEY = "sk-not-a-real-key"
FORMATS = ["anthropic", "openrouter"]


class StandIn(BaseHTTPRequestHandler):
    """A model that guesses 0 when it is bare. With tools it makes three calls at once, and then boxes the first result."""

    def log_message(self, *_):
        pass

    def send(self, status, body, headers=()):
        self.send_response(status)
        data = json.dumps(body).encode()
        for name, value in [("Content-Length", len(data)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        query = {name: values[0] for name, values in parse_qs(urlparse(self.path).query).items()}
        self.server.pages.append((query["dataset"], int(query["offset"])))
        numbers = range(int(query["offset"]), min(int(query["offset"]) + int(query["length"]), 130))
        self.send(200, {"rows": [{"row": {"question": f"{n}+1", "answer": f"So.\n#### {n + 1}"}} for n in numbers]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_anthropic = self.path == "/v1/messages"
        assert self.headers["x-api-key" if is_anthropic else "Authorization"].endswith(KEY)
        self.server.requests.append((time.monotonic(), body))
        if trouble := self.server.trouble(len(self.server.requests), body):
            return self.send(*trouble)
        messages = body["messages"][not is_anthropic :]
        text, calls = r"\boxed{0}", []
        if "tools" in body and "tool_choice" not in body and (len(messages) == 1 or self.server.insists):
            calls = [{"problem": messages[0]["content"]}, "{broken", {"problem": "1/0"}]
        elif len(messages) > 1:
            results = messages[2]["content"] if is_anthropic else messages[2:5]
            assert [result["tool_use_id" if is_anthropic else "tool_call_id"] for result in results] == [
                "c0",
                "c1",
                "c2",
            ]
            assert "not JSON" in results[1]["content"] and "division by zero" in results[2]["content"]
            assert (
                [result["is_error"] for result in results] == [False, True, True]
                if is_anthropic
                else messages[1]["reasoning"]
            )
            text = rf"\boxed{{{results[0]['content'].split()[-1]}}}"
        if is_anthropic:
            blocks = [
                {"type": "tool_use", "id": f"c{n}", "name": "compute", "input": call} for n, call in enumerate(calls)
            ]
            return self.send(
                200,
                {
                    "content": blocks or [{"type": "text", "text": text}],
                    "usage": {"input_tokens": 7, "output_tokens": 3},
                },
            )
        calls = [call if isinstance(call, str) else json.dumps(call) for call in calls]
        calls = [{"id": f"c{n}", "function": {"name": "compute", "arguments": call}} for n, call in enumerate(calls)]
        message = {"role": "assistant", "content": None if calls else text, "tool_calls": calls, "reasoning": "Hm."}
        self.send(
            200,
            {
                "choices": [{"message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 7, "completion_tokens": 3},
            },
        )


@pytest.fixture
def server(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.requests, server.pages, server.trouble, server.insists = [], [], lambda number, body: None, False
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("AXIOM_DATASETS_URL", url)
    for provider in ("ANTHROPIC", "OPENROUTER", "ZAI", "LOCAL"):
        monkeypatch.setenv(f"{provider}_BASE_URL", url)
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
    rows = [{"problem": "6*7", "answer": "42"}, {"problem": "2^10", "answer": 1024}, {"problem": "1+1", "answer": "0"}]
    Path("data.jsonl").write_text("\ufeff" + "\r\n".join(map(json.dumps, rows)))
    yield server
    server.shutdown()


def flags(provider):
    return [
        "bench",
        "--provider",
        provider,
        "--model",
        "m",
        "--data",
        "data.jsonl",
        "--out",
        "run",
        "--concurrency",
        "1",
    ]


def total():
    return json.loads(Path("run/report.json").read_text())["total"]


@pytest.mark.parametrize("provider", [*FORMATS, "zai", "local"])
def test_parallel_and_malformed_calls_are_answered(server, provider):
    assert "| all | 3 | 33.3 | 66.7 | +33.3 |" in axiom(*flags(provider)).stdout
    usage = json.loads(Path("run/report.json").read_text())["tools"]
    assert (usage["input_tokens"], usage["tool_calls"], usage["failed_tool_calls"]) == (42, 9, 6)
    assert "66.7%" in "".join(ElementTree.parse("run/chart.svg").getroot().itertext())
    analysis = axiom("bench", "analyze", "run/details.jsonl").stdout
    assert all(
        line in analysis for line in ["without tools: 1\n  wrong: 1", "  malformed_arguments: 3", "  undefined: 3"]
    )


@pytest.mark.parametrize("provider", FORMATS)
def test_a_429_and_an_error_inside_a_200_are_retried(server, provider):
    troubles = {
        1: (429, {"error": {"message": "slow down"}}, [("retry-after", "1")]),
        3: (200, {"error": {"code": 502, "message": "no model"}}),
    }
    server.trouble = lambda number, body: troubles.get(number)
    axiom(*flags(provider))
    assert server.requests[1][0] - server.requests[0][0] >= 1
    assert (len(server.requests), total()["problems"]) == (9 + 2, 3)


@pytest.mark.parametrize("provider", FORMATS)
def test_a_providers_failure_is_not_a_wrong_answer_and_hides_the_key(server, provider):
    server.trouble = lambda number, body: (
        number == 1 and (200, {"error": {"code": 403, "message": f"refused for {KEY}"}})
    )
    done = axiom(*flags(provider), check=False)
    assert (done.returncode, total()["problems"], total()["provider_failures"]) == (1, 2, 1)
    written = "".join(file.read_text() for file in Path("run").iterdir()) + done.stdout + done.stderr
    assert "refused for [key]" in written and KEY not in written
    paid = len(server.requests)
    axiom(*flags(provider))
    assert (len(server.requests), total()["problems"]) == (paid + 1, 3)


@pytest.mark.parametrize("provider", FORMATS)
@pytest.mark.parametrize("interruption", [signal.SIGKILL, signal.SIGINT])
def test_a_resumed_run_pays_for_nothing_twice(server, provider, interruption):
    resume = threading.Event()
    server.trouble = lambda number, body: number == 6 and not resume.wait(20)
    run = subprocess.Popen([AXIOM, *flags(provider)], stderr=subprocess.PIPE, text=True)
    eventually(lambda: len(server.requests) == 6)
    run.send_signal(interruption)
    assert interruption == signal.SIGKILL or any("Waiting for the replies" in line for line in run.stderr)
    resume.set()
    assert run.wait(20) != 0
    with open("run/journal.jsonl", "a") as journal:
        journal.write('["a line that was cut')
    axiom(*flags(provider))
    # Only a kill loses the reply that was on its way.
    assert (len(server.requests), total()["problems"]) == (9 + (interruption == signal.SIGKILL), 3)
    assert "another set-up" in axiom(*flags(provider), "--max-tokens", "9", check=False).stderr


def test_each_providers_own_rules(server):
    server.trouble = lambda number, body: (429, {"error": {"code": "1113", "message": "no balance"}})
    assert "no balance" in axiom(*flags("zai"), check=False).stderr
    assert len(server.requests) == 1 and server.requests[0][1]["do_sample"] is False

    Path("run/journal.jsonl").unlink()
    server.trouble = lambda number, body: (
        "temperature" in body and (400, {"error": {"message": "temperature is deprecated"}})
    )
    server.insists = True
    axiom(*flags("anthropic"), "--limit", "1")
    assert server.requests[-1][1]["tool_choice"] == {"type": "none"} and len(server.requests) == 1 + 1 + 1 + 9


def test_another_server_voting_and_regrading(server):
    axiom(*flags("local"), "--server", f"'{AXIOM}' mcp", "--features", "self-consistency")
    assert (
        len(server.requests) == 3 * 9 and server.requests[0][1]["temperature"] == 0.7 and round(total()["tools"]) == 67
    )
    details = Path("run/details.jsonl")
    details.write_text(details.read_text().replace("boxed{2}", "boxed{0 + C}"))
    assert "0 changed" in axiom("bench", "regrade", details).stdout
    assert "custom-3 tools is now right" in axiom("bench", "regrade", details, "--features", "grader-v3").stdout


def test_a_public_set_is_downloaded_once(server):
    for folder in ("first", "second"):
        axiom(
            "bench",
            "--gsm8k",
            "--limit",
            "101",
            "--provider",
            "local",
            "--model",
            "m",
            "--out",
            folder,
            "--features",
            "output-hygiene",
        )
    assert server.pages == [("openai/gsm8k", 0), ("openai/gsm8k", 100)]
    assert json.loads(Path("second/report.json").read_text())["total"]["tools"] == 100


def test_the_grader():
    same = [
        (r"\frac{\sqrt{2}}{2}", "1/sqrt(2)"),
        (r"\$1,\!250", "1250 dollars"),
        (r"1 \pm \sqrt{2}", r"x = 1-\sqrt2 \text{ or } x = 1+\sqrt2"),
        (r"[1, \infty)", r"x \geq 1"),
        (r"(-\infty, 0) \cup (2, 3]", "2 < x <= 3 or x < 0"),
        (r"\begin{pmatrix} 1 & 1/2 \\ 0 & 2 \end{pmatrix}", "[[1, 0.5], [0, 2]]"),
        ("y = 2x + 1", "y - 1 = 2x"),
        ("(x+1)^2", "x^2 + 2x + 1"),
        (r"\frac{1}{3}", "0.3333333"),
        (r"\text{(B)}", "B"),
    ]
    different = [
        (r"\frac{1}{3}", "0.33"),
        ("10000000", "10000001"),
        ("(1, 2)", "(2, 1)"),
        ("(1, 2)", "[1, 2]"),
        ("1, 2", "1, 2, 3"),
        ("east", "seat"),
        ("5", "5 million"),
        (r"5 \text{ cm}", "5 km"),
        ("12", "1 2"),
        ("3", "The answer is not 3"),
        ("x^2", "x^2 + C"),
        ("1", "1/0"),
    ]
    own = [json.loads(line)["answer"] for line in (ROOT / "benchmark/data/cas.jsonl").read_text().splitlines()]
    assert len(own) >= 100
    # The engine must be able to read each of our own golds.
    same += [(gold, f"2({gold})/2") for gold in own if "," not in gold and "matrix" not in gold]
    pairs = [
        {"gold": gold, "answer": answer, "equivalent": (gold, answer) in same} for gold, answer in same + different
    ]
    Path("pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    report = axiom("bench", "grade", "pairs.jsonl").stdout
    assert report.endswith("100.00%\n"), report
