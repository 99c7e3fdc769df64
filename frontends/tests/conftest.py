"""These tests drive the built binary from outside, with the clients that its users have."""

import asyncio
import inspect
import os
import subprocess
from pathlib import Path

import pytest

from notebook_support import NotebookServer
from support import AXIOM, answers, eventually, free_port


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AXIOM_", "MCP_", "JUPYTER_", "XDG_")) or name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setenv("PATH", f"{AXIOM.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve():
    """Gives a function that starts a team server with some flags."""
    started = []

    def start(*flags):
        port = free_port()
        with open(f"{port}.log", "w") as log:
            server = subprocess.Popen([AXIOM, "serve", "--port", str(port), *map(str, flags)], stderr=log)
        started.append(server)
        server.port, server.log = port, Path(f"{port}.log").resolve()
        eventually(lambda: answers(port, "/readyz"))
        return server

    yield start
    for server in started:
        server.kill()
        server.wait()


@pytest.fixture
def server(clean_environment):
    """A notebook server with no notebook."""
    running = NotebookServer()
    running.start()
    yield running
    running.kill()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs a test that is a coroutine."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}
    asyncio.run(asyncio.wait_for(pyfuncitem.obj(**arguments), 120))
    return True
