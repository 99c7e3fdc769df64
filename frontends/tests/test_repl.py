"""The prompt, on a terminal."""

import os
import pty
import select
import time
from pathlib import Path

from support import AXIOM, SLOW, axiom


def test_completion_history_and_ctrl_c():
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(AXIOM, ["axiom", "repl", "--timeout-seconds", "100"], os.environ | {"TERM": "xterm"})

    def press(keys, *expected):
        os.write(terminal, keys.encode())
        shown = ""
        for text in expected:
            while text not in shown:
                assert select.select([terminal], [], [], 20)[0], shown
                shown += os.read(terminal, 4096).decode(errors="replace")
            shown = shown.split(text, 1)[1]

    try:
        press("", "axiom> ")
        press("a := 6\r", "\n6\r\n", "axiom> ")
        press(f"{SLOW}\r", "\n")
        time.sleep(0.5)
        press("\x03", "Stopped", "axiom> ")
        press("Heavis\t", "ide")
        press("(1)*7*a\r", "\n42\r\n", "axiom> ")
        press("\x1b[A", "Heaviside(1)*7*a")
    finally:
        os.close(terminal)
        os.waitpid(pid, 0)
    assert "a := 6" in Path(".axiom/history").read_text()


def test_plot_and_verify_are_statements(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    shown = axiom("repl", input="a = 2; plot(a*x, x, 0, 1); verify(a = 2)\na + 1\n").stdout.splitlines()
    assert Path(shown[0].removeprefix("Wrote ")).read_text().startswith("<svg")
    assert "Verified: TRUE ✓" in shown and shown[-1] == "3"
