#!/usr/bin/env python3
"""Runs case files against `axiom batch` or a peer, and judges the answers with mpmath.

  scoreboard.py run [--engine PATH|giac|sympy|maxima|fricas] [--show wrong|all] [--match REGEX] FILE...
  scoreboard.py speed PEER [--engine PATH] FILE...    time ratios, on the cases that both get right
  scoreboard.py lint FILE...

Needs `pip install mpmath`; a peer needs its own install (Debian's xcas, maxima, fricas; PyPI's sympy).
`run` exits with 1 on any wrong answer, hang or crash, or when it falls below --at-least percent or a file's floor.
"""

import argparse
import json
import re
import signal
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from engines import Engine, open_engine
from judge import KINDS, MODIFIERS, is_tidy, judge
from judge_values import DECLINED, RIGHT, WRONG, Outcome, Record
from mathexpr import Unreadable, parse, unknown_functions

JUDGE_SECONDS = 20


def load(path: str) -> list[Record]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line.strip()]


def judged(expect: Record, reply: Record | None, problem: str = "") -> Outcome:
    def give_up(*_: object) -> None:
        raise Unreadable("too slow to judge")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(JUDGE_SECONDS)
    try:
        return judge(expect, reply, problem)
    finally:
        signal.alarm(0)


def attempt(engine: Engine, case: Record) -> Record | None:
    """One row of results, or None where the case cannot be put to this engine."""
    request = engine.request(case)
    if request is None:
        return None
    engine.ready()
    start = time.perf_counter()
    raw = engine.ask(request)
    seconds = time.perf_counter() - start
    reply = None if raw is None else engine.envelope(raw, case)
    outcome, reason = judged(case["expect"], reply, case.get("problem", ""))
    reply = reply or {}
    tidy = outcome == RIGHT and "best_leaves" in case["expect"] and is_tidy(case["expect"], reply)
    return {
        "id": case["id"],
        "outcome": outcome,
        "reason": reason,
        "seconds": seconds,
        "tidy": tidy,
        "sampled": outcome == RIGHT and reply.get("proof") == "sampled",
        "display": reply.get("display", "")[:2000],
    }


def summary(name: str, rows: list[Record]) -> str:
    count = Counter(row["outcome"] for row in rows)
    times = sorted(row["seconds"] * 1000 for row in rows)
    hung = sum(row["reason"] == "HUNG OR DIED" for row in rows)
    extras = "".join(f"  {n} {key}" for key in ("tidy", "sampled") if (n := sum(row[key] for row in rows)))
    return (
        f"{name:12} {len(rows):5} cases {100 * count[RIGHT] / len(rows):5.1f}% right {count[DECLINED]:4} declined "
        f"{count[WRONG]:3} wrong {hung:3} hung  median {statistics.median(times):7.2f} ms  "
        f"p95 {times[int(0.95 * len(times))]:8.1f} ms" + extras
    )


def run(args: argparse.Namespace) -> int | str:
    floors = json.loads(Path(args.floors).read_text()) if args.floors else {}
    everything, is_below_floor = [], False
    with open_engine(args.engine, args.seconds) as engine:
        for path in args.files:
            rows = []
            for case in load(path):
                asked = str(case.get("problem", case.get("claim")))
                if not re.search(args.match, f"{case['id']} {asked}") or not (row := attempt(engine, case)):
                    continue
                rows.append(row)
                if row["outcome"] != RIGHT and args.show in ("all", row["outcome"]):
                    print(
                        f"  {row['outcome']} {row['id']}: {asked[:150]!r} -> {row['display'][:150]} ({row['reason']})"
                    )
            if rows:
                print(summary(Path(path).stem, rows), flush=True)
            right, floor = sum(row["outcome"] == RIGHT for row in rows), floors.get(Path(path).stem, 0)
            if right < floor:
                print(f"  {right} right is below the floor of {floor}")
                is_below_floor = True
            everything += rows
    if args.out:
        Path(args.out).write_text("".join(json.dumps(row) + "\n" for row in everything))
    if not everything:
        return "no case could be put to this engine"
    print(summary("total", everything))
    broken = is_below_floor or any(row["outcome"] == WRONG or row["reason"] == "HUNG OR DIED" for row in everything)
    return int(broken or 100 * sum(row["outcome"] == RIGHT for row in everything) < args.at_least * len(everything))


def speed(args: argparse.Namespace) -> int | str:
    ratios = []
    with open_engine(args.engine, args.seconds) as ours, open_engine(args.peer, args.seconds) as peer:
        for case in (case for path in args.files for case in load(path)):
            theirs, mine = attempt(peer, case), attempt(ours, case)
            if theirs and mine and theirs["outcome"] == mine["outcome"] == RIGHT:
                ratios.append((theirs["seconds"] / mine["seconds"], case["id"]))
    if not ratios:
        return "no case that both get right"
    mean = statistics.geometric_mean(ratio for ratio, _ in ratios)
    print("furthest behind:", ", ".join(f"{name} {ratio:.2f}x" for ratio, name in sorted(ratios)[:10]))
    print(f"{mean:.2f}x as fast as {args.peer} (geometric mean of {len(ratios)} cases that both get right)")
    return int(mean < args.at_least)


def problems_of(case: Record) -> Iterator[str]:
    expect = case.get("expect", {})
    if (
        ("problem" in case) == ("claim" in case)
        or case.get("origin") not in ("public", "model")
        or not case.get("source")
    ):
        yield "needs one of problem and claim, an origin and a source"
    if sum(kind in expect for kind in KINDS) != 1 or set(expect) - set(KINDS) - set(MODIFIERS):
        yield f"expect needs exactly one of {KINDS}, and only known modifiers"
        return
    try:
        texts = [expect[k] for k in ("value", "region", "antiderivative", "ode") if k in expect]
        for text in texts + expect.get("set", []) + expect.get("periodic", []):
            if unknown := unknown_functions(parse(text)):
                yield f"unknown functions {sorted(unknown)}"
        for value in expect.get("fields", {}).values():
            parse(str(value).replace("'", ""))
    except (Unreadable, TypeError) as error:
        yield f"expected value is unreadable: {error}"
        return
    members = expect.get("set", expect.get("periodic"))
    own = expect.get("value", expect.get("region", members is not None and "{" + ", ".join(members) + "}"))
    if not own or "solved_for" in expect:
        return
    if (found := judged(expect, {"success": True, "display": own}, case.get("problem", "")))[0] != RIGHT:
        yield f"the expected value fails its own case: {found[1]}"


def lint(args: argparse.Namespace) -> int:
    cases = [case for path in args.files for case in load(path)]
    faults = [f"{case.get('id')}: {fault}" for case in cases for fault in problems_of(case)]
    faults += [f"{name}: id used twice" for name, n in Counter(case.get("id") for case in cases).items() if n > 1]
    print("\n".join(faults + [f"{len(cases)} cases, {len(faults)} faults"]))
    return int(bool(faults))


def main() -> int | str:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for action in (run, speed, lint):
        command = commands.add_parser(action.__name__)
        command.set_defaults(action=action)
        if action is speed:
            command.add_argument("peer")
        if action is run:
            command.add_argument("--show", choices=("none", WRONG, DECLINED, "all"), default=WRONG)
            command.add_argument("--out")
            command.add_argument("--floors", help="a JSON file with the least number of right answers for each file")
            command.add_argument("--match", default="", help="only the cases whose id or problem matches this pattern")
        if action is not lint:
            command.add_argument("--engine", default="target/release/axiom")
            command.add_argument("--seconds", type=float, default=5, help="time limit for one case")
            command.add_argument("--at-least", type=float, default=0)
        command.add_argument("files", nargs="+")
    args = parser.parse_args()
    return args.action(args)


if __name__ == "__main__":
    sys.exit(main())
