"""The benchmark runner, against stand-ins on loopback for the providers and for the row server."""

import json
import signal
import ssl
import subprocess
import sys
import threading
import time
from email.utils import formatdate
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
    for provider in ("ANTHROPIC", "OPENAI", "OPENROUTER", "ZAI", "LOCAL"):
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


def report():
    return json.loads(Path("run/report.json").read_text())


def total():
    return report()["total"]


@pytest.mark.parametrize("provider", [*FORMATS, "openai", "zai", "local"])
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


def said(provider, text, reason=None, **more):
    """A whole response that stopped for `reason`."""
    if provider == "anthropic":
        return 200, {"content": [{"type": "text", "text": text}], "stop_reason": reason, "usage": {"output_tokens": 9}}
    choice = {"message": {"role": "assistant", "content": text, **more}, "finish_reason": reason}
    return 200, {"choices": [choice], "usage": {"completion_tokens": 9}}


@pytest.mark.parametrize(
    "provider, ending, count",
    [
        ("anthropic", {"reason": "max_tokens"}, "cut_off"),
        ("anthropic", {"reason": "refusal"}, "refused"),
        ("openrouter", {"reason": "length"}, "cut_off"),
        ("openrouter", {"reason": "content_filter"}, "refused"),
        ("openai", {"reason": "stop", "refusal": "No."}, "refused"),
        ("zai", {"reason": "sensitive"}, "refused"),
    ],
)
def test_an_unfinished_reply_is_not_a_wrong_answer(server, provider, ending, count):
    server.trouble = lambda number, body: "tools" not in body and said(provider, "So far I have 42", **ending)
    shown = axiom(*flags(provider)).stdout
    assert "| all | 0 | – | – | – | – | 0 | 3 |" in shown and ("raise `--max-tokens`" in shown) == (count == "cut_off")
    assert (total()["gain"], total()["unfinished"]) == (0, 3)
    assert (report()["bare"][count], report()["bare"]["output_tokens"], report()["tools"][count]) == (3, 27, 0)
    assert "0 changed" in axiom("bench", "regrade", "run").stdout


def test_a_call_that_was_cut_off_is_not_run_and_an_unfinished_sample_has_no_vote(server):
    half = [{"id": "c0", "function": {"name": "compute", "arguments": '{"problem": "6*'}}]
    endings = {1: ("0", "length"), 2: ("0", "length"), 3: ("42", "stop")}
    server.trouble = lambda number, body: (
        said("local", *endings[number]) if number in endings else said("local", None, "length", tool_calls=half)
    )
    axiom(*flags("local"), "--limit", "1", "--features", "self-consistency")
    assert json.loads(Path("run/details.jsonl").read_text())["bare"]["correct"]
    assert (report()["tools"]["cut_off"], report()["tools"]["tool_calls"]) == (1, 0)


@pytest.mark.parametrize(
    "provider, status, error",
    [
        ("anthropic", 400, {"type": "invalid_request_error", "message": "Your credit balance is too low"}),
        ("openai", 429, {"code": "insufficient_quota", "message": "You exceeded your current quota"}),
        ("local", 429, {"type": "insufficient_quota", "code": None, "message": "You exceeded your current quota"}),
    ],
)
def test_an_empty_balance_stops_the_run(server, provider, status, error):
    server.trouble = lambda number, body: (status, {"error": error})
    done = axiom(*flags(provider), check=False)
    assert (done.returncode, len(server.requests)) == (1, 1) and error["message"] in done.stderr


def test_a_reasoning_model_gets_the_parameters_that_it_takes(server):
    complaints = {"max_tokens": "Use 'max_completion_tokens' instead.", "temperature": "'temperature' must be 1."}
    server.trouble = lambda number, body: next(
        ((400, {"error": {"message": message}}) for key, message in complaints.items() if key in body), None
    )
    axiom(*flags("local"))
    assert len(server.requests) == 9 + 2 and server.requests[-1][1]["max_completion_tokens"] == 16384


def test_a_run_that_was_begun_with_the_earlier_default_goes_on(server):
    axiom(*flags("local"), "--max-tokens", "4096", "--limit", "1")
    axiom(*flags("local"))
    assert [body["max_tokens"] for _, body in server.requests] == [4096] * 9


def test_a_wait_may_be_a_date_or_milliseconds(server):
    def trouble(number, body):
        waits = {1: ("retry-after", formatdate(time.time() + 2, usegmt=True)), 3: ("retry-after-ms", "900")}
        return number in waits and (429, {"error": {"message": "slow down"}}, [waits[number]])

    server.trouble = trouble
    axiom(*flags("local"), "--limit", "1")
    times = [moment for moment, _ in server.requests]
    # With no header, the first wait is at most half a second.
    assert times[1] - times[0] > 0.8 and times[3] - times[2] > 0.8


def test_the_certificates_in_ssl_cert_file_are_trusted(server, monkeypatch):
    making = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem -subj /CN=test"
    making += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    subprocess.run(making.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own.pem", "key.pem")
    server.finish_request = lambda plain, address: StandIn(context.wrap_socket(plain, True), address, server)
    monkeypatch.setenv("LOCAL_BASE_URL", f"https://127.0.0.1:{server.server_port}")

    for useless in ("missing.pem", "data.jsonl"):
        monkeypatch.setenv("SSL_CERT_FILE", useless)
        assert f"SSL_CERT_FILE, {useless}" in axiom(*flags("local"), check=False).stderr
    monkeypatch.setenv("SSL_CERT_FILE", "own.pem")
    axiom(*flags("local"))
    assert total()["problems"] == 3


def test_no_row_of_a_file_is_dropped_in_silence(server):
    rows = [{"level": 1}, {"level": "Level 2"}, {"difficulty": 3.5}, {"answer": [2, "-2"]}, {"level": 5}, {"level": 5}]
    Path("data.jsonl").write_text("\n".join(json.dumps({"problem": "0", "answer": 0} | row) for row in rows))
    server.trouble = lambda number, body: said("local", r"\boxed{2}" if "tools" not in body else r"\boxed{-2, 2}")
    assert "rows are used" not in axiom(*flags("local")).stderr
    records = [json.loads(line) for line in Path("run/details.jsonl").read_text().splitlines()]
    assert [record["set"] for record in records] == ["custom"] * 4 + ["math-l5"] * 2
    assert (records[3]["bare"]["correct"], records[3]["tools"]["correct"]) == (False, True)

    assert "math-l5: 1 of 2 rows are used" in axiom(*flags("local"), "--limit", "1").stderr
    Path("data.jsonl").write_text(json.dumps({"problem": "0", "level": 5, "solution": "No box."}))
    assert "row 1: it has no `answer`" in axiom(*flags("local"), check=False).stderr


def writes_scripts(*scripts):
    """A model that runs these scripts when it has Python, and boxes what the first one printed."""

    def model(number, body):
        if "tools" not in body or body["tools"][0]["function"]["name"] != "python":
            return None
        _, question, *rest = body["messages"]
        if rest:
            return said("local", rf"\boxed{{{rest[1]['content']}}}")
        codes = [json.dumps({"code": script.format(question["content"])}) for script in scripts]
        calls = [{"id": "c", "function": {"name": "python", "arguments": code}} for code in codes]
        return said("local", None, tool_calls=calls)

    return model


def test_the_python_arm_is_added_to_a_run_and_counted_apart(server):
    axiom(*flags("local"))
    server.trouble = writes_scripts("print({})", "1/0", "import os; print(os.environ)", "print('é' * 10**6)")
    shown = axiom(*flags("local"), "--python", f"'{sys.executable}' -").stdout
    # Python reads 2^10 as 8.
    assert len(server.requests) == 9 + 6 and "| 33.3 | +33.3 |" in shown and "\n| python | 0 | 54 |" in shown
    assert [report()["python"][key] for key in ("tool_calls", "failed_tool_calls")] == [12, 3]
    assert "Python" in Path("run/chart.svg").read_text() and "python: 33.3%" in axiom("bench", "regrade", "run").stdout

    _, error, variables, long = json.loads(Path("run/details.jsonl").read_text().splitlines()[0])["python"]["calls"]
    assert "ZeroDivisionError" in error["text"] and "HOME" in variables["text"] and KEY not in variables["text"]
    assert long["text"].endswith("é… (cut)")


def test_a_slow_script_is_stopped_and_a_broken_sandbox_stops_the_run(server):
    assert "did not run `print(6 * 7)`" in axiom(*flags("local"), "--python", "false", check=False).stderr
    assert not server.requests

    holding = "import fcntl, time; file = open('lock', 'w'); fcntl.flock(file, fcntl.LOCK_EX); time.sleep(100)"
    server.trouble = writes_scripts(holding, holding.replace("100", "0"))
    sandbox = ["--limit", "1", "--python-seconds", "2", "--python"]
    axiom(*flags("local"), *sandbox, f"'{sys.executable}' - | cat")
    calls = json.loads(Path("run/details.jsonl").read_text())["python"]["calls"]
    assert [call["error"] for call in calls] == ["timeout", None]

    server.trouble = writes_scripts("open('broken', 'w')", "print(1)")
    done = axiom(*flags("local"), *sandbox, f"test ! -e broken && '{sys.executable}' -", check=False)
    assert "the run stopped: the command of --python" in done.stderr


def test_compact_replies_can_be_measured(server):
    axiom(*flags("local"), "--replies", "compact", "--limit", "1")
    assert server.requests[-1][1]["messages"][3]["content"] == "Result: 42"
    assert "another set-up" in axiom(*flags("local"), check=False).stderr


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
