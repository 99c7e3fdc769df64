#!/usr/bin/env python3
"""Times how soon the notebook page shows a long notebook. Needs Chromium and Playwright.

notebook_page.py PATH_OF_AXIOM [CELLS]

The time runs from the start of the navigation, in a new browser context, to the first frame that has every cell, with
the first screen typeset.
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

REPEATS = 5
IS_SHOWN = "count => document.querySelectorAll('.cell').length === count && document.querySelector('.output .katex')"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def cell(index: int) -> dict[str, object]:
    """Every fifth is text with a formula. The others have a typeset result."""
    if index % 5 == 0:
        text = f"## Step {index}\n\nThe integral $\\int x^{{{index}}} dx$ comes **next**."
        return {"cell_type": "markdown", "id": f"c{index}", "metadata": {}, "source": text}

    power = index + 1
    data = {"text/plain": f"x^{power}/{power}", "text/latex": f"$$\\frac{{x^{{{power}}}}}{{{power}}}$$"}
    return {
        "cell_type": "code",
        "execution_count": index,
        "id": f"c{index}",
        "metadata": {},
        "outputs": [{"output_type": "execute_result", "execution_count": index, "data": data, "metadata": {}}],
        "source": f"integrate(x^{index}, x)",
    }


def seconds_to_show(link: str, count: int) -> list[float]:
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for _ in range(REPEATS):
            with browser.new_page() as page:
                page.goto(link)
                page.wait_for_function(IS_SHOWN, arg=count)
                times.append(page.evaluate(NEXT_FRAME) / 1000)
    return times


def main() -> None:
    axiom, count = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.ipynb")
        path.write_text(json.dumps({"cells": [cell(index) for index in range(count)], "nbformat": 4}))

        command = [axiom, "notebook", str(path), "--port", "0", "--session-file", f"{folder}/session.json"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                times = seconds_to_show(re.findall(r"http\S+", server.stderr.readline())[0], count)
            finally:
                server.terminate()
    print(f"{count} cells: {statistics.median(times):.2f} s at the median of {REPEATS} loads, at most {max(times):.2f}")


if __name__ == "__main__":
    main()
