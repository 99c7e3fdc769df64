#!/usr/bin/env python3
"""Compares the time of a slow refusal with that of the median answer, over case files. Needs Linux.

refusals.py [--engine PATH] FILE...

Times are the CPU time of the worker, so pipes and other processes do not count.
"""

import argparse
import json
import statistics
import subprocess
from pathlib import Path


def milliseconds(parent: int) -> float:
    """The CPU time that the children of a process have used so far."""
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    children = [child for listed in lists for child in listed.read_text().split()]
    threads = [path for child in children for path in Path(f"/proc/{child}/task").glob("*/schedstat")]
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engine", default="target/release/axiom")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()

    answers: list[float] = []
    refusals: list[float] = []
    command = [args.engine, "batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        for case in (json.loads(line) for path in args.files for line in path.read_text().splitlines()):
            start = milliseconds(engine.pid)
            print(json.dumps({"problem": case["problem"]}), file=engine.stdin)
            times = answers if json.loads(engine.stdout.readline())["success"] else refusals
            times.append(milliseconds(engine.pid) - start)

    usual, slow = statistics.median(answers), sorted(refusals)[int(0.95 * len(refusals))]
    print(
        f"median of {len(answers)} answers: {usual:.2f} ms; of {len(refusals)} refusals: {statistics.median(refusals):.1f} ms"
    )
    print(f"95th percentile of the refusals: {slow:.0f} ms, which is {slow / usual:.0f} times the median answer")


if __name__ == "__main__":
    main()
