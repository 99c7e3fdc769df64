#!/usr/bin/env python3
"""Runs generated programs under this Python and under the engine, and fails if any differs.

differential.py BINARY [--count N] [--seed S] [--first NUMBER] [--show N]
"""

import argparse
import builtins
import re
import sys
import warnings
from collections import Counter
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scoreboard"))

from engines import open_engine
from judge_values import Record
from scripts.interpreter import run
from scripts.record import execute
from scripts.statements import program

# No program raises NotImplementedError, so from the engine it is a refusal.
EXCEPTIONS = {name for name in dir(builtins) if name.endswith(("Error", "Iteration"))} - {"NotImplementedError"}


def first_difference(wanted: str, printed: str) -> str:
    pairs = enumerate(zip_longest(wanted.splitlines(True), printed.splitlines(True)), 1)
    return next((f"printed line {number} is {got!r}, not {want!r}" for number, (want, got) in pairs if want != got), "")


def compare(source: str, reply: Record | None) -> tuple[str, str]:
    """One of agree, refused and differ, and the reason."""
    if reply is None:
        return "differ", "the engine hung or died"
    wanted, exception = execute(source)
    expected = type(exception).__name__ if exception else None
    error = reply.get("error") or {}
    message = error.get("message", "")
    if error.get("code") == "internal":
        return "differ", f"internal error: {message}"

    raised = next((word for word in re.findall(r"\w+", message) if word in EXCEPTIONS), None)
    if not reply.get("success") and not raised:
        return "refused", message
    if (reply.get("success") or "printed" in reply) and (
        reason := first_difference(wanted, reply.get("printed") or "")
    ):
        return "differ", f"{reason} {message}"
    if raised != expected:
        return "differ", f"ended with {message or 'no exception'}, not with {exception!r}"
    return "agree", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--show", type=int, default=3, help="how many differing programs to print")
    args = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)

    counts, refusals = Counter[str](), Counter[str]()
    with open_engine(args.binary, 5) as engine:
        for number in range(args.first, args.first + args.count):
            source = program(args.seed, number)
            outcome, reason = compare(source, run(engine, source))
            counts[outcome] += 1
            if outcome == "refused":
                refusals[re.sub(r"\d+", "N", reason)[:160]] += 1
            elif outcome == "differ" and counts[outcome] <= args.show + 20:
                print(f"# program {number}: {reason[:400]}", flush=True)
                print(source if counts[outcome] <= args.show else "", end="")

    for reason, count in refusals.most_common(15):
        print(f"{count:6} refused: {reason}")
    print(f"{counts['agree']} agree, {counts['refused']} refused, {counts['differ']} differ")
    return int(counts["differ"] > 0)


if __name__ == "__main__":
    sys.exit(main())
