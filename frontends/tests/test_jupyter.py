"""The Jupyter kernel, through jupyter_client."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client.connect import write_connection_file
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from support import AXIOM, SLOW, axiom


@pytest.fixture
def installed(monkeypatch, tmp_path):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("AXIOM_TIMEOUT_SECONDS", "100")
    axiom("install")


@pytest.fixture
def kernel(installed):
    manager, client = start_new_kernel(kernel_name="axiom")
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel()


def outputs(client, code):
    messages = []
    client.execute_interactive(code, output_hook=messages.append, timeout=60)
    kinds = ("display_data", "execute_result", "error")
    return [message["content"] for message in messages if message["msg_type"] in kinds]


def wait_until_running(client, request):
    while True:
        message = client.get_iopub_msg(timeout=60)
        if message["msg_type"] == "execute_input" and message["parent_header"]["msg_id"] == request:
            return


def test_jupyter_runs_cells(kernel):
    manager, client = kernel
    outputs(client, "cube(x) := x^3")
    assert outputs(client, "diff(cube(x), x)")[0]["data"] == {"text/plain": "3*x^2", "text/latex": "$$3 x^{2}$$"}
    assert outputs(client, "1/0")[0]["ename"] == "undefined"
    picture, verdict = outputs(client, "a = 2\nplot(a*cube(x), x = -1..1)\nverify(cube(a) = 8)")
    assert picture["data"]["image/svg+xml"].startswith("<svg") and "TRUE" in verdict["data"]["text/plain"]

    completion = client.complete("π + cu", reply=True, timeout=20)["content"]
    assert {"cube", "curl"} <= set(completion["matches"]) and completion["cursor_start"] == 4
    for code in ("diff(x)", "plot(x)"):
        assert "Example" in client.inspect(code, 2, reply=True, timeout=20)["content"]["data"]["text/plain"]

    wait_until_running(client, client.execute(SLOW))
    manager.interrupt_kernel()
    assert client.get_shell_msg(timeout=20)["content"]["ename"] == "interrupted"
    assert outputs(client, "cube(2)")[0]["data"]["text/plain"] == "8"


def test_every_rendering_has_the_conditions(kernel):
    data = outputs(kernel[1], "integrate(x^n, x)")[0]["data"]
    assert set(data) == {"text/plain", "text/latex", "text/markdown"}
    assert all("n != -1" in rendering for rendering in data.values())


@pytest.mark.parametrize("stops, status, value", [(True, "aborted", "a"), (False, "ok", "1")])
def test_stop_on_error_decides_about_the_cells_that_wait(kernel, stops, status, value):
    manager, client = kernel
    failing = client.execute(SLOW, stop_on_error=stops)
    client.execute("a := 1")
    wait_until_running(client, failing)
    manager.interrupt_kernel()
    assert [client.get_shell_msg(timeout=60)["content"]["status"] for _ in range(2)] == ["error", status]
    assert outputs(client, "a")[0]["data"]["text/plain"] == value


def test_the_kernel_ends_with_the_process_that_owns_it():
    owner = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    file, _ = write_connection_file("connection.json", ip="127.0.0.1", key=b"key")
    kernel = subprocess.Popen([AXIOM, "kernel", file], env=os.environ | {"JPY_PARENT_PID": str(owner.pid)})
    try:
        with pytest.raises(subprocess.TimeoutExpired):
            kernel.wait(1)
        owner.communicate(b"\n")
        assert kernel.wait(20) == 0
    finally:
        kernel.kill()
        owner.kill()


def test_a_saved_notebook_runs_in_jupyter_and_opens_again(installed, server):
    server.person("create_examples")
    server.person("start_cells")
    server.wait_until_idle()
    edited = server.person.run("verify(2 + 2 = 4)")["cell_id"]
    server.person.rewrite(edited, "verify(2 + 2 = 5)")
    server.person("save", path="saved.ipynb")
    server.person("close")

    def texts(notebook):
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        return [["".join(output.data["text/plain"]) for output in cell.outputs] for cell in cells]

    notebook = nbformat.read("saved.ipynb", 4)
    nbformat.validate(notebook)
    ours = texts(notebook)
    NotebookClient(notebook, timeout=60).execute()
    assert len(ours) == 9 and texts(notebook)[:-1] == ours[:-1]
    assert "Out of date" in ours[-1][0] and texts(notebook)[-1][0].startswith("Verified: FALSE")

    nbformat.write(notebook, "saved.ipynb")
    server.person("open", path="saved.ipynb")
    assert "not computed here" in server.person.notice(edited)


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
