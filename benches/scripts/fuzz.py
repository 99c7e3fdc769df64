#!/usr/bin/env python3
"""Feeds seeded mutations of scripts to the engine, and prints the inputs that break it.

fuzz.py BINARY [--seconds N] [--seed S]

A fault is an internal error, a dead process or no reply. A request whose worker had to be killed at the time limit is
shown and counted apart. No mutation is run under Python.
"""

import argparse
import json
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scoreboard"))

from engines import open_engine
from fuzz import KILLED_AFTER_SECONDS, LIMIT_SECONDS, ROOT, scrambled
from scripts.interpreter import run
from scripts.statements import program

PATIENCE_SECONDS = 30
OPERAND = re.compile(r"""\[[^\[\]\n]*\]|'[^'\n]*'|"[^"\n]*"|\b\d+(?:\.\d+)?\b|\b[a-z]\d*\b(?![('"]| =| in)""")
EDGES = """0 -1 2**31 2**63 -2**63 2**63-1 2**64 10**9 10**18 10**400 -10**400 0.0 -0.0 0.5 1e308 5e-324 1e999 1j None True
    float('nan') float('-inf') '' 'é😀' '\\0' '\\ud800' '{' '%' '{:999999999999}' '%.999999999f' 'a'*10**5 b'a' ... [] [[]]
    [[1,2],[3]] [None] [0]*10**5 () (1,) {} {1:2} {1} set() range(0) range(10**18) range(0,-2**63,-1) slice(None) iter([])
    iter(int,1) len int print lambda*a:a (lambda:0) (c:=[],c.append(c))[0] (c:={},c.update(a=c))[0]""".split()
WRAPPERS = (
    ("(", ")"),
    ("[", "]"),
    ("(", ",)"),
    ("{0:", "}"),
    ("-", ""),
    ("not ", ""),
    ("abs(", ")"),
    ("lambda:", ""),
    ("0 if 0 else ", ""),
    ("2**", ""),
    ("", "+1"),
    ("", "<1"),
    ("", " and 1"),
    ("", "[0]"),
    ("", "()"),
    ("(", ").real"),
    ("[", " for _ in [1]]"),
    ("f'{", "}'"),
)
BLOCKS = ("if 1:", "for _ in [1]:", "while 1:", "def f():", "class C:")
DEPTHS = (3, 30, 90, 190, 1000, 20000)
CONSUMERS = ("print(deep)", "print(deep == deep[:])", "print({deep})", "print(sorted([deep, deep]))", "del deep")


def with_edge_values(draw: random.Random, text: str, donor: str) -> str:
    for _ in range(draw.choice((1, 1, 2, 3))):
        if operands := list(OPERAND.finditer(text)):
            old, new = (
                draw.choice(operands),
                draw.choice(EDGES if draw.random() < 0.85 else OPERAND.findall(donor) or EDGES),
            )
            text = f"{text[: old.start()]}({new}){text[old.end() :]}"
    return text


def with_other_names(draw: random.Random, text: str, donor: str) -> str:
    """One call goes to another function or method, which gets arguments that it does not expect."""
    callee = re.compile(r"\w+(?=\()")
    if not (calls := list(callee.finditer(text))):
        return text
    old = draw.choice(calls)
    return text[: old.start()] + draw.choice(callee.findall(text + "\n" + donor)) + text[old.end() :]


def with_other_lines(draw: random.Random, text: str, donor: str) -> str:
    lines = text.split("\n")
    at = draw.randrange(len(lines))
    lines[at : at + draw.randrange(2)] = draw.choices(draw.choice((lines, donor.split("\n"))), k=draw.randrange(3))
    return "\n".join(lines)


def with_other_bytes(draw: random.Random, text: str, donor: str) -> str:
    content = bytearray(text.encode())
    for _ in range(draw.choice((1, 2, 8))):
        at = draw.randint(0, len(content))
        piece = draw.choice((draw.randbytes(1), bytes([draw.choice(b"\t\r\n\f\0\\'\"#{}")]), b""))
        content[at : at + draw.choice((0, 1, 1, len(content)))] = piece
    return content.decode(errors="replace")


def with_deep_expression(draw: random.Random, text: str, donor: str) -> str:
    if not (operands := list(OPERAND.finditer(text))):
        return text
    old, (before, after), depth = draw.choice(operands), draw.choice(WRAPPERS), draw.choice(DEPTHS)
    return text[: old.start()] + before * depth + old[0] + after * depth + text[old.end() :]


def with_deep_blocks(draw: random.Random, text: str, donor: str) -> str:
    depth = draw.choice(DEPTHS)
    if depth > 200:
        return "if 0: pass\n" + "elif 0: pass\n" * depth + text
    heads = [" " * level + draw.choice(BLOCKS) for level in range(depth)]
    return "\n".join(heads + [" " * depth + line for line in text.split("\n")])


def with_deep_value(draw: random.Random, text: str, donor: str) -> str:
    """A value that is nested at run time, where no check of the source sees it."""
    wrapped = draw.choice(("[deep]", "(deep,)", "{0: deep}", "[deep, deep]", "map(abs, deep)", "(v for v in deep)"))
    start = f"deep = ()\nfor _ in range({draw.choice(DEPTHS) * 5}):\n    deep = {wrapped}\n"
    if (operands := list(OPERAND.finditer(text))) and draw.random() < 0.6:
        old = draw.choice(operands)
        return f"{start}{text[: old.start()]}deep{text[old.end() :]}"
    return start + draw.choice(CONSUMERS)


MUTATIONS = (
    4 * [with_edge_values]
    + 2 * [scrambled, with_other_names]
    + [with_other_lines, with_other_bytes, with_deep_expression, with_deep_blocks, with_deep_value]
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    files = sorted(ROOT.glob("benches/scoreboard/cases/scripts*"))
    corpus = [json.loads(line)["problem"] for path in files for line in path.read_text().splitlines()]
    corpus += [program(args.seed, number) for number in range(100)]

    draw, end, counts = random.Random(args.seed), time.monotonic() + args.seconds, Counter[str]()
    with open_engine(args.binary, LIMIT_SECONDS) as engine:
        while time.monotonic() < end:
            source = draw.choice(MUTATIONS)(draw, draw.choice(corpus), draw.choice(corpus))
            language = draw.choice(("python", "python", None))
            engine.ready()
            start = time.monotonic()
            reply = run(engine, source, language, PATIENCE_SECONDS)
            error = {"code": "internal", "message": "hung or died"} if reply is None else reply.get("error") or {}
            was_killed = error.get("code") == "timeout" and time.monotonic() - start > KILLED_AFTER_SECONDS
            kind = "fault" if error.get("code") == "internal" else "killed" if was_killed else "fine"
            counts[kind] += 1
            if kind != "fine":
                print(
                    kind, f"{error.get('message')}: {json.dumps({'problem': source, 'language': language})}", flush=True
                )
    print(f"scripts: {counts.total()} inputs, {counts['fault']} faults, {counts['killed']} killed")
    return int(counts["fault"] > 0)


if __name__ == "__main__":
    sys.exit(main())
