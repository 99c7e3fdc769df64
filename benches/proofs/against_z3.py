#!/usr/bin/env python3
"""Puts the same claims to `verify` and to Z3, and fails if two verdicts differ. See README.md."""

import argparse
import json
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from hypotheses import FAMILIES
from z3_peer import decide

sys.path.insert(0, str(Path(__file__).parent.parent / "scoreboard"))
from engines import Engine, open_engine  # noqa: E402

# The group, the claim, and its verdict if that is known.
Case = tuple[str, str, bool | None]
COLUMNS = ("claims", "false", "axiom", "z3", "both", "differ")


def generated(count: int, seed: str) -> Iterator[Case]:
    for index in range(count // 2):
        family = FAMILIES[index % len(FAMILIES)]
        for claim in family(Random(f"{seed} {index}")):
            yield family.__name__, claim, None


def from_files(paths: list[Path]) -> Iterator[Case]:
    for path in paths:
        for case in map(json.loads, path.read_text().splitlines()):
            yield path.stem, case["claim"], case["expect"]["verdict"]


def verify(engine: Engine, claim: str) -> tuple[bool | None, str]:
    """The verdict, and the claim that Z3 must agree on."""
    reply = json.loads(engine.ask(json.dumps({"claim": claim})) or "{}")
    if "contradict each other" in json.dumps(reply):
        return True, claim.rpartition(";")[0] + "; 0 = 1"
    return reply["verified"] if reply.get("evaluated") else None, claim


def print_table(counts: dict[str, Counter[str]], times: dict[tuple[str, str], list[float]]) -> None:
    print(f"{'':20}" + "".join(f"{column:>8}" for column in COLUMNS) + "   median ms and total s: axiom, z3")
    for group, count in {**counts, "all": sum(counts.values(), Counter())}.items():
        spans = [times[group, peer] for peer in ("axiom", "z3")]
        timing = "".join(f"{1000 * statistics.median(span):10.1f}{sum(span):8.1f}" for span in spans if span)
        print(f"{group:20}" + "".join(f"{count[column]:8}" for column in COLUMNS) + timing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the axiom binary")
    parser.add_argument("files", nargs="*", type=Path, help="case files, in place of generated claims")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--seconds", type=float, default=5, help="the limit for one claim, for each of the two")
    parser.add_argument("--show", action="store_true", help="print the claims that Axiom leaves undecided")
    options = parser.parse_args()

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    with open_engine(options.engine, options.seconds) as engine:
        for group, claim, known in (
            from_files(options.files) if options.files else generated(options.count, options.seed)
        ):
            engine.ready()
            start = time.perf_counter()
            ours, meant = verify(engine, claim)
            middle = time.perf_counter()
            theirs = decide(meant, options.seconds)
            times[group, "axiom"].append(middle - start)
            times[group, "z3"].append(time.perf_counter() - middle)

            verdicts = {ours, theirs, known} - {None}
            decided = {"axiom": ours is not None, "z3": theirs is not None, "both": None not in (ours, theirs)}
            counts[group].update({"claims": 1, "false": False in verdicts, "differ": len(verdicts) > 1, **decided})
            if len(verdicts) > 1 or options.show and ours is None:
                print(f"axiom {ours}, z3 {theirs}: {meant}", flush=True)

    print_table(counts, times)
    return any(count["differ"] for count in counts.values())


if __name__ == "__main__":
    sys.exit(main())
