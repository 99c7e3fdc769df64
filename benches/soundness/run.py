#!/usr/bin/env python3
"""Puts generated problems to the engine and fails if any answer is wrong. See README.md."""

import argparse
import importlib
import json
import random
import re
import signal
import sys
from collections import Counter, defaultdict
from pathlib import Path

from problem import Family, Problem, Reply, Unjudged, Wrong

# isort: split
from engines import Engine, open_engine
from mathexpr import Unreadable

OUTCOMES = ("right", "refused", "unjudged", "wrong", "crashed")
FAILURES = ("wrong", "crashed")
JUDGE_SECONDS = 10


def all_families() -> dict[str, Family]:
    """The `FAMILIES` of every module in this directory, as `module.family`."""
    families = {}
    for path in sorted(Path(__file__).parent.glob("*.py")):
        if path.name != Path(__file__).name:
            listed = getattr(importlib.import_module(path.stem), "FAMILIES", {})
            families.update({f"{path.stem}.{name}": family for name, family in listed.items()})
    return families


def judge_in_time(problem: Problem, reply: Reply) -> None:
    """At some points mpmath needs millions of digits, and one such would stop the whole run."""

    def give_up(*_: object) -> None:
        raise Unjudged("too slow to judge")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(JUDGE_SECONDS)
    try:
        problem.judge(reply)
    finally:
        signal.alarm(0)


def attempt(engine: Engine, problem: Problem) -> tuple[str, str]:
    """The outcome, and what to show of it."""
    engine.ready()
    raw = engine.ask(json.dumps(problem.request))
    if raw is None:
        return "crashed", "no reply"
    reply = json.loads(raw)
    if "error" in reply:
        error = reply["error"]
        return "crashed" if error["code"] == "internal" else "refused", error["message"]

    shown = " ".join([str(reply.get("display")), *reply.get("conditions", [])])
    try:
        judge_in_time(problem, reply)
    except Wrong as reason:
        return "wrong", f"{shown}\n    {reason}"
    except (Unjudged, Unreadable) as reason:
        return "unjudged", f"{shown}\n    {reason}"
    return "right", shown


def print_table(counts: dict[str, Counter[str]]) -> None:
    print(f"{'':32}" + "".join(f"{outcome:>10}" for outcome in OUTCOMES))
    for name, count in {**counts, "all": sum(counts.values(), Counter())}.items():
        print(f"{name:32}" + "".join(f"{count[outcome]:10}" for outcome in OUTCOMES))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the axiom binary")
    parser.add_argument("--count", type=int, default=1000, help="problems, over all families")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--match", default="", help="a pattern that selects families")
    parser.add_argument("--show", nargs="*", choices=OUTCOMES, default=[], help="more to print")
    parser.add_argument("--seconds", type=float, default=2, help="the limit for one problem")
    options = parser.parse_args()

    families = [item for item in all_families().items() if re.search(options.match, item[0])]
    if not families:
        parser.error(f"no family matches {options.match}")

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with open_engine(options.engine, options.seconds) as engine:
        for index in range(options.count):
            number, place = divmod(index, len(families))
            name, family = families[place]
            # A problem depends on the seed, its family and its number, and on nothing else.
            problem = family(random.Random(f"{options.seed} {name} {number}"))
            outcome, shown = attempt(engine, problem)
            counts[name][outcome] += 1
            if outcome in (*FAILURES, *options.show):
                print(f"{outcome} {name} {json.dumps(problem.request)}\n    {shown}", flush=True)

    print_table(counts)
    return any(count[outcome] for count in counts.values() for outcome in FAILURES)


if __name__ == "__main__":
    sys.exit(main())
