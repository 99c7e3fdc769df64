"""A notebook server in a process of its own, and the notebooks that the tests open in it."""

import json
import subprocess
from pathlib import Path

from support import AXIOM, answers, eventually, free_port, request


class Caller:
    """The person or an agent. A call returns the reply, or else the code of its error."""

    def __init__(self, server, name=None):
        self.server, self.name = server, name

    def __call__(self, tool, **arguments):
        call = {"tool": f"notebook_{tool}", "arguments": arguments, "client_session_id": self.name}
        self.last = self.server.post("/mcp/call" if self.name else "/api/call", call)
        return self.last if self.last["ok"] else self.last["error"]["code"]

    def add(self, content, **arguments):
        return self("insert_cell", content=content, **arguments)["cell_id"]

    def run(self, content, **arguments):
        return self("run_cell", cell_id=self.add(content), **arguments)

    def rewrite(self, cell_id, content):
        revision = self("read_cell", cell_id=cell_id)["revision"]
        assert self("modify_cell", cell_id=cell_id, content=content, revision=revision)["ok"]

    def delete(self, cell_id):
        assert self("delete_cell", cell_id=cell_id, revision=self("read_cell", cell_id=cell_id)["revision"])["ok"]

    def sources(self):
        return [cell["content_preview"] for cell in self("list_cells")["cells"]]

    def notice(self, cell_id):
        """Why the outputs of a cell are out of date, or the empty text."""
        return self("get_cell_output", cell_id=cell_id).get("out_of_date", "")


class NotebookServer:
    """`axiom notebook`, which can be killed and started again on the same port."""

    def __init__(self):
        self.port = free_port()
        self.person, self.agent = Caller(self), Caller(self, "first")

    def start(self, *flags):
        command = [AXIOM, "notebook", "--port", str(self.port), "--timeout-seconds", "100", *flags]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(lambda: answers(self.port, "/"))
        self.token = json.loads(Path(".axiom/session.json").read_text())["auth_token"]
        self.link = f"http://127.0.0.1:{self.port}/#token={self.token}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def post(self, path, body):
        return request(self.port, "POST", path, body, {"Authorization": f"Bearer {self.token}"})[2]

    def kernel(self):
        return self.person("status")["kernels"][0]

    def wait_until_idle(self):
        eventually(lambda: self.kernel()["state"] != "busy", 60)


def code_cell(id, source, outputs=()):
    return {
        "cell_type": "code",
        "execution_count": None,
        "id": id,
        "metadata": {},
        "outputs": list(outputs),
        "source": source,
    }


def write_notebook(path, cells):
    Path(path).write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}))
    return str(Path(path).resolve())
