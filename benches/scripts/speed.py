#!/usr/bin/env python3
"""Times the scripts in programs/ under this Python and under the engine, and fails if their outputs differ.

speed.py BINARY [--repeat N] [--match PATTERN]

A ratio is the engine's time over Python's, each the best of its runs, so less than 1 is faster.
"""

import argparse
import re
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scoreboard"))

from engines import Engine, open_engine
from judge import judge
from judge_values import RIGHT
from scripts.interpreter import run
from scripts.record import execute

SEARCH = "integer_search"


def measure(engine: Engine, source: str, repeat: int) -> tuple[float, float] | str:
    """Python's seconds and the engine's, or the reason that they cannot be compared. The runs alternate."""
    python_times, engine_times = [], []
    for _ in range(repeat):
        engine.ready()
        start = time.perf_counter()
        wanted, error = execute(source)
        middle = time.perf_counter()
        reply = run(engine, source)
        engine_times.append(time.perf_counter() - middle)
        python_times.append(middle - start)

        if error:
            return f"Python raised {error!r}"
        outcome, reason = judge({"prints": wanted}, reply)
        if outcome != RIGHT:
            return f"{outcome}: {reason} {((reply or {}).get('error') or {}).get('message', '')}"
    return min(python_times), min(engine_times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--match", default="", help="only the programs whose name has this pattern")
    args = parser.parse_args()

    paths = sorted(Path(__file__).with_name("programs").glob("*.py"))
    paths = [path for path in paths if re.search(args.match, path.stem)]
    ratios = {}
    print(f"{'program':<16}{'Python, s':>10}{'engine, s':>11}{'ratio':>8}")
    with open_engine(args.binary, 30) as engine:
        for path in paths:
            found = measure(engine, path.read_text(), args.repeat)
            if isinstance(found, str):
                print(f"{path.stem:<16}{found}")
                continue
            ratios[path.stem] = found[1] / found[0]
            print(f"{path.stem:<16}{found[0]:10.3f}{found[1]:11.3f}{ratios[path.stem]:8.2f}", flush=True)

    if loops := [ratio for name, ratio in ratios.items() if name != SEARCH]:
        print(f"geometric mean of {len(loops)}: {statistics.geometric_mean(loops):.2f}")
    if SEARCH in ratios:
        print(f"integer search: {ratios[SEARCH]:.2f}, or {1 / ratios[SEARCH]:.1f} times as fast")
    return int(len(ratios) < len(paths))


if __name__ == "__main__":
    sys.exit(main())
