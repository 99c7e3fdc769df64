"""The notebook page in Firefox, driven over WebDriver BiDi."""

import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from websockets.sync.client import connect

from support import eventually, free_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
SHIFT, ENTER = "\ue008", "\ue007"

# Remote control turns off updates and telemetry. These turn off the rest of its own traffic.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
}


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        reply = self.ask("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        return reply["result"].get("value")

    def text_of(self, selector):
        return self.evaluate(f"document.querySelector('{selector}')?.textContent") or ""

    def type(self, *chords):
        """Each chord is the keys that are held together."""
        actions = [{"type": kind, "value": key} for keys in chords for kind in ("keyDown", "keyUp") for key in keys]
        self.ask("input.performActions", context=self.context, actions=[{"type": "key", "id": "k", "actions": actions}])


@pytest.fixture
def tab():
    if not FIREFOX:
        pytest.skip("Firefox is not installed")
    port, profile = free_port(), Path("profile").resolve()
    profile.mkdir()
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items()))

    def connection():
        with suppress(OSError):
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60)

    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as firefox:
        try:
            eventually((profile / "WebDriverBiDiServer.json").exists, 90)
            with eventually(connection) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()


def test_typing_running_and_an_agents_change(tab, server):
    server.person("create", title="Firefox")
    id = server.person.add("")
    tab.ask("browsingContext.navigate", context=tab.context, url=server.link, wait="complete")
    eventually(lambda: tab.evaluate("document.querySelector('.cm-content') !== null"), 60)

    tab.evaluate("document.querySelector('.cm-content').focus()")
    tab.type(*"diff(x^3, x)", SHIFT + ENTER)
    eventually(lambda: tab.text_of(".katex-html") == "3x2", 60)
    eventually(lambda: server.person.sources() == ["diff(x^3, x)", ""])

    server.agent.rewrite(id, "diff(x^4, x)")
    eventually(lambda: "The agent changed this cell" in tab.text_of(".mark"), 60)
    assert "Out of date" in tab.text_of(".remarks") and tab.text_of(".cm-content") == "diff(x^4, x)"
