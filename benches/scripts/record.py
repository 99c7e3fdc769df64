#!/usr/bin/env python3
"""Runs scripts under this Python, and writes what each prints as a scoreboard case.

record.py SCRIPTS [--seconds N] > CASES.jsonl

Each script in the file starts with a line `# %% ID`. One that raises, prints nothing or runs out of time is reported
and left out.
"""

import argparse
import contextlib
import importlib
import io
import json
import multiprocessing
import re
import sys
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

# Imported before the fork, so that no script pays for them.
LIBRARIES = "sympy sympy.physics.units numpy scipy scipy.stats scipy.optimize scipy.integrate scipy.special".split()


def scripts(text: str) -> list[tuple[str, str]]:
    """The id and the source of each script."""
    parts = re.split(r"(?m)^# %% (\S+)[ \t]*\n", text)
    return [(name, source.strip("\n")) for name, source in zip(parts[1::2], parts[2::2])]


def execute(source: str) -> tuple[str, BaseException | None]:
    """What the script prints in this process, and the exception that ended it."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(compile(source, "<script>", "exec"), {"__name__": "__main__"})
        except (Exception, SystemExit) as error:
            return output.getvalue(), error
    return output.getvalue(), None


def _report(source: str, parent: Connection) -> None:
    printed, error = execute(source)
    parent.send((printed, repr(error) if error else "" if printed else "printed nothing"))


def run_forked(source: str, seconds: float) -> tuple[str, str]:
    """What the script prints in a process of its own, and the reason to leave it out, if there is one."""
    reader, writer = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_report, args=(source, writer))
    child.start()
    writer.close()
    try:
        return reader.recv() if reader.poll(seconds) else ("", f"took over {seconds:g} s")
    except EOFError:
        return "", "the process died"
    finally:
        child.kill()
        child.join()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scripts", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="the time limit of one script")
    args = parser.parse_args()

    found = scripts(args.scripts.read_text())
    if repeated := [name for name, count in Counter(name for name, _ in found).items() if count > 1]:
        parser.error(f"ids are repeated: {', '.join(repeated)}")

    modules = {name: importlib.import_module(name) for name in LIBRARIES}
    sympy_version = ".".join(modules["sympy"].__version__.split(".")[:2])
    python_version = f"{sys.version_info.major}.{sys.version_info.minor}"
    oracle = f"printed by CPython {python_version} with SymPy {sympy_version}, NumPy and SciPy"

    left_out = 0
    for name, source in found:
        printed, failure = run_forked(source, args.seconds)
        if failure:
            left_out += 1
            print(f"{name}: {failure}", file=sys.stderr)
        else:
            case = {"id": name, "problem": source, "expect": {"prints": printed}, "origin": "model", "source": oracle}
            print(json.dumps(case), flush=True)
    print(f"{len(found) - left_out} recorded, {left_out} left out", file=sys.stderr)
    return int(left_out > 0)


if __name__ == "__main__":
    sys.exit(main())
