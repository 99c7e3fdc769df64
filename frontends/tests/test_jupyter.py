"""The Jupyter kernel, through jupyter_client."""

import time
from pathlib import Path

from jupyter_client.manager import start_new_kernel

from support import SLOW, axiom


def test_jupyter_runs_a_notebook(monkeypatch, tmp_path):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("AXIOM_TIMEOUT_SECONDS", "100")
    axiom("install")
    manager, client = start_new_kernel(kernel_name="axiom")

    def run(code):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, timeout=20)
        return next(message["content"] for message in messages if message["msg_type"] in ("execute_result", "error"))

    try:
        run("f(x) := x^3")
        assert run("diff(f(x), x)")["data"] == {"text/plain": "3*x^2", "text/latex": "$$3 x^{2}$$"}
        assert run("plot(f(x), x = -1..1)")["data"]["image/svg+xml"].startswith("<svg")
        assert run("1/0")["ename"] == "undefined"
        completion = client.complete("π + sqr", reply=True, timeout=20)["content"]
        assert "sqrt" in completion["matches"] and completion["cursor_start"] == 4
        assert "Example" in client.inspect("diff(x)", 2, reply=True, timeout=20)["content"]["data"]["text/plain"]

        client.execute(SLOW)
        time.sleep(0.5)
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=20)["content"]["ename"] == "interrupted"
        assert run("f(2)")["data"]["text/plain"] == "8"
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def test_install_and_uninstall_lose_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    spec = Path("kernels/axiom/kernel.json")
    assert "Would write" in axiom("install", "--dry-run").stdout and not spec.parent.exists()
    spec.parent.mkdir(parents=True)
    spec.write_text("mine")
    axiom("install")
    assert "{connection_file}" in spec.read_text()
    axiom("uninstall")
    assert [file.read_text() for file in spec.parent.iterdir()] == ["mine"]
