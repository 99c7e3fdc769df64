#!/usr/bin/env python3
"""Feeds seeded mutations to the grammar, the evaluator or a reader of files, and prints the inputs that break one.

fuzz.py grammar|evaluator|data|notebooks [--seconds N] [--seed S] [--engine PATH] [NOTEBOOK...]

A fault is a panic, a dead process or no reply. A request whose worker had to be killed at the time limit, as happens
inside one long call to GMP, is shown and counted apart.
"""

import argparse
import json
import os
import random
import re
import select
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LIMIT_SECONDS = 0.2
# The pool kills a worker 0.4 s after the limit.
KILLED_AFTER_SECONDS = LIMIT_SECONDS + 0.39
TOKEN = re.compile(r"\\?[A-Za-z_]+|\d+|\s+|.", re.DOTALL)
OPERAND = re.compile(r"\[[^\[\]]*\]|\b\d+(?:\.\d+)?\b|\b[a-z]\b(?!\()")
EDGES = """0 1 -1 2 1/2 -3/7 0.1 1e-300 10^30 -10^18 2^63 2^31 2^32 65 1000 inf -inf i pi e x y n -x 1/x x^2 x+y sqrt(2)
    sqrt(-x) abs(x) floor(x) sin(x) ln(x) exp(x) 1+i 0/0 sin(1)^2+cos(1)^2-1 [] [[]] [0] [1,1] [x,y] [[0,0],[0,0]]
    [[1,2],[3]] [[x]] {} {1} true x>0 x=1 "a" "" 1..3 k->k evalf(pi) 3*meter x! 10^-30 -2^63""".split()
ENCODINGS = ("utf-8",) * 8 + ("utf-8-sig", "utf-16")
JSON_EDGES: list[Any] = [None, True, -1, 2**70, 1.5, "", "é\0", [], [[]], [None], {}, {"": {}}, ["a", 1], "x" * 5000]
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 5,
    "metadata": {"kernelspec": {"name": "axiom"}, "title": "T"},
    "cells": [
        {"cell_type": "markdown", "id": "a", "metadata": {"tags": ["t"]}, "source": ["# é\n", "$x$"]},
        {
            "cell_type": "code",
            "id": "b",
            "metadata": {},
            "execution_count": 1,
            "source": "1 + 1",
            "outputs": [
                {"output_type": "execute_result", "data": {"text/plain": ["2"], "image/png": "AA=="}, "metadata": {}},
                {"output_type": "stream", "name": "stdout", "text": "a"},
                {"output_type": "error", "ename": "E", "evalue": "v", "traceback": []},
            ],
        },
    ],
}
MATHEMATICA = r"""(* comment *) Notebook[{Cell[CellGroupData[{Cell["T\[Alpha]\:00e9", "Title"], Cell[BoxData[RowBox[{
    SubsuperscriptBox["\[Integral]", "0", "1"], RowBox[{FractionBox[SqrtBox["x"], SuperscriptBox["x", "2"]],
    RowBox[{"\[DifferentialD]", "x"}]}]}]], "Input", CellLabel->"In[1]:="], Cell[BoxData[GridBox[{{"1", RadicalBox["2",
    "3"]}}]], "Input"], Cell[TextData[{"a", StyleBox["b", FontSize->1.5`*^3]}], "Text"]}, Open]]}]"""
TABLES = [
    "month,price,count\nJan,1200.50,3\nFeb,980.5,4\nMar,-2e3,5\n",
    'Sales 2024\r\n\r\nmonth;price (EUR);count\r\n"Jan; early";1.200,50;3\r\nFeb;(20);4\r\nTotal;1.180,50;7\r\n',
    '\ufeffsep=|\nmonth|price|count\n"a ""b""\nc"|$5|12%\nFeb|1 200,5|20-\n\n',
    "price\tcount\n1,200\t1.5\n2,400\t\n",
    "1\n2\n3.5\n",
]
TABLE_PROBLEMS = ["sum(t.price)", 'describe(t["count"])', "t.month", "corr(t.price, t.count)", "mean(t)", "t.column1"]

# "fine", "killed" or "fault", and what to show.
Outcome = tuple[str, str]
Request = dict[str, Any]


class Process:
    """A program that answers each line with a line."""

    def __init__(self, command: list[str], home: str) -> None:
        environment = {**os.environ, "HOME": home, "AXIOM_EVAL_TIMEOUT_MS": str(int(1000 * LIMIT_SECONDS))}
        self.child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        )

    def ask(self, *messages: dict[str, Any]) -> dict[str, Any]:
        assert self.child.stdin and self.child.stdout
        self.child.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
        self.child.stdin.flush()
        if not select.select([self.child.stdout], [], [], 30)[0] or not (line := self.child.stdout.readline()):
            sys.exit(f"no reply to {messages}")
        return dict(json.loads(line))


@contextmanager
def started(command: list[str]) -> Iterator[tuple[Process, Path]]:
    """The process, and its own home folder."""
    with tempfile.TemporaryDirectory() as home:
        process = Process(command, home)
        try:
            yield process, Path(home)
        finally:
            process.child.communicate()


def seeds() -> list[dict[str, str]]:
    """The short scoreboard cases, and the example of every verb."""
    lines = [line for path in sorted(ROOT.glob("benches/scoreboard/cases/*.jsonl")) for line in path.open()]
    cases = [json.loads(line) for line in lines]
    found = [{key: case[key]} for case in cases for key in ("problem", "claim") if len(case.get(key, "-" * 400)) < 400]
    examples = re.findall(r"\| `([^`]+)` gives", (ROOT / "docs/verbs.md").read_text())
    return found + [{"problem": example.replace(r"\|", "|")} for example in examples] * 3


def scrambled(draw: random.Random, text: str, donor: str) -> str:
    tokens, spare = TOKEN.findall(text), TOKEN.findall(donor) or ["("]
    for _ in range(draw.choice((1, 1, 2, 3, 6))):
        at, start = draw.randint(0, len(tokens)), draw.randrange(len(spare))
        piece = spare[start : start + draw.choice((1, 1, 2, 5))]
        stray = [chr(draw.choice((draw.randrange(128), draw.randrange(0xD800))))]
        tokens[at : at + draw.choice((0, 1, 1, 4))] = draw.choice(([], piece, piece, piece, stray, piece * 300))
    return "".join(tokens)


def with_edge_values(draw: random.Random, text: str, donor: str) -> str:
    for _ in range(draw.choice((1, 1, 2, 3))):
        if operands := list(OPERAND.finditer(text)):
            old, new = draw.choice(operands), donor if draw.random() < 0.1 else draw.choice(EDGES)
            text = text[: old.start()] + (new if new[:1] in '[{"' else f"({new})") + text[old.end() :]
    return text


def mutated_problems(draw: random.Random, mutate: Callable[[random.Random, str, str], str]) -> Iterator[Request]:
    corpus = seeds()
    while True:
        ((key, text),), (donor,) = draw.choice(corpus).items(), draw.choice(corpus).values()
        yield {key: mutate(draw, text, donor)}


def mutated_tables(draw: random.Random) -> Iterator[Request]:
    while True:
        table = scrambled(draw, draw.choice(TABLES), draw.choice(TABLES))
        yield {"problem": draw.choice(TABLE_PROBLEMS), "data": {"t": table}}


def answered(requests: Iterator[Request], axiom: str) -> Iterator[Outcome]:
    with started([axiom, "batch"]) as (engine, _):
        for request in requests:
            start = time.monotonic()
            error = engine.ask(request).get("error") or {}
            was_killed = error.get("code") == "timeout" and time.monotonic() - start > KILLED_AFTER_SECONDS
            kind = "fault" if error.get("code") == "internal" else "killed" if was_killed else "fine"
            yield kind, f"{error.get('message')}: {json.dumps(request)}"


def with_wrong_types(draw: random.Random, value: Any) -> Any:
    if draw.random() < 0.03:
        return draw.choice(JSON_EDGES)
    if isinstance(value, dict):
        return {key: with_wrong_types(draw, entry) for key, entry in value.items() if draw.random() > 0.02}
    return [with_wrong_types(draw, item) for item in value] if isinstance(value, list) else value


def opened(server: Process, path: Path) -> set[str]:
    """The codes of the errors from opening a notebook and listing its cells."""

    def call(tool: str, **arguments: Any) -> dict[str, Any]:
        parameters = {"name": f"notebook_{tool}", "arguments": arguments}
        reply = server.ask({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters})
        return dict(reply.get("result", {}).get("structuredContent") or {"error": {"code": str(reply)}})

    replies = [call("open", path=str(path))]
    if name := replies[0].get("notebook_id"):
        replies.append(call("list_cells", notebook_id=name))
    return {reply["error"]["code"] for reply in replies if not reply.get("ok")}


def notebooks(draw: random.Random, samples: list[Path], axiom: str) -> Iterator[Outcome]:
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "fuzz", "version": "1"}}
    greeting = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client}
    corpus = [(".nb", MATHEMATICA), (".ipynb", json.dumps(NOTEBOOK))] * 2
    corpus += [(path.suffix, path.read_text()) for path in samples]
    # An agent cannot close a notebook, so each server takes only so many.
    while True:
        with started([axiom, "mcp", "--tools", "notebook", "--port", "0"]) as (server, folder):
            server.ask(greeting, {"jsonrpc": "2.0", "method": "notifications/initialized"})
            for number in range(50):
                suffix, text = draw.choice(corpus)
                is_typed = suffix == ".ipynb" and draw.random() < 0.7
                text = json.dumps(with_wrong_types(draw, json.loads(text))) if is_typed else scrambled(draw, text, text)
                path, content = folder / f"{number}{suffix}", text.encode(draw.choice(ENCODINGS))
                path.write_bytes(content)
                codes = opened(server, path) - {"OPEN_FAILED"}
                yield "fault" if codes or path.read_bytes() != content else "fine", f"{codes}: {text[:2000]!r}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=("grammar", "evaluator", "data", "notebooks"))
    parser.add_argument("samples", nargs="*", type=Path, help="more notebooks to mutate")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", default="target/release/axiom")
    args = parser.parse_intermixed_args()
    draw, end, counts = random.Random(args.seed), time.monotonic() + args.seconds, Counter[str]()
    if args.target == "notebooks":
        outcomes = notebooks(draw, args.samples, args.engine)
    elif args.target == "data":
        outcomes = answered(mutated_tables(draw), args.engine)
    else:
        mutate = scrambled if args.target == "grammar" else with_edge_values
        outcomes = answered(mutated_problems(draw, mutate), args.engine)
    for kind, description in outcomes:
        counts[kind] += 1
        if kind != "fine":
            print(kind, description, flush=True)
        if time.monotonic() > end:
            break
    print(f"{args.target}: {counts.total()} inputs, {counts['fault']} faults, {counts['killed']} killed")
    return int(counts["fault"] > 0)


if __name__ == "__main__":
    sys.exit(main())
