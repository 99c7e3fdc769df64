#!/usr/bin/env python3
"""Puts generated formulas to LibreOffice Calc and to the engine, and fails if their values differ.

compare.py BINARY [--count N] [--seed S] [--record FILE]

It needs `soffice` (Debian's libreoffice-calc-nogui). The engine follows Excel, so `differences.py`
lists where Calc is no guide.
"""

import argparse
import math
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scoreboard"))

import calc
from differences import is_excused
from engines import Engine, open_engine
from formulas import generate

REFUSED = "refused"
# Calc computes in double precision, and finds rates and quantiles by iteration.
RELATIVE, ABSOLUTE = 1e-7, 1e-11


def engine_value(engine: Engine, formula: str) -> str:
    """As `calc.values` gives it, or REFUSED. Only what IFERROR would catch counts as `error`."""
    case = {"problem": f"={formula}", "options": {"domain": "numeric"}}
    engine.ready()
    raw = engine.ask(engine.request(case) or "")
    if raw is None:
        return "no reply"
    reply = engine.envelope(raw, case)
    if not reply["success"]:
        return {"undefined": "error", "internal": "internal"}.get(reply["error"]["code"], REFUSED)
    if reply["result_type"] == "text":
        return f'"{reply["display"]}"'
    display: str = reply["display"]
    return {"true": "1", "false": "0"}.get(display, display)


def agree(ours: str, theirs: str) -> bool:
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    except ValueError:
        return ours == theirs


def outcome(function: str, formula: str, ours: str, theirs: str) -> str:
    if theirs == calc.UNKNOWN:
        return "unknown to Calc"
    if ours == REFUSED:
        return REFUSED
    if agree(ours, theirs):
        return "agree"
    return "excused" if is_excused(function, formula, ours, theirs) else "differ"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--count", type=int, default=20, help="formulas for each function")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", nargs="*", default=["differ"], help="the outcomes to print")
    parser.add_argument("--record", type=Path, help="write Calc's value of each formula on which both agree")
    args = parser.parse_args()

    cases = generate(args.seed, args.count)
    counts, agreed = Counter[str](), []
    with open_engine(args.binary, 5) as engine:
        for (function, formula), theirs in zip(cases, calc.values([formula for _, formula in cases]), strict=True):
            ours = engine_value(engine, formula)
            found = outcome(function, formula, ours, theirs)
            counts[found] += 1
            if found == "agree":
                agreed.append(f"={formula}\t{theirs}\n")
            if found in args.show:
                print(f"{found}: ={formula} is {ours}, and in Calc {theirs}", flush=True)

    if args.record:
        args.record.write_text("".join(agreed))
    print(", ".join(f"{count} {found}" for found, count in counts.most_common()))
    return int(counts["differ"] > 0)


if __name__ == "__main__":
    sys.exit(main())
