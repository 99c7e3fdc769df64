"""The commands that npm and pip install, laid out as they would be, over the built binary."""

import json
import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pack
from support import AXIOM, axiom, stdio_client

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
SYSTEM = "apple-darwin" if sys.platform == "darwin" else "unknown-linux-gnu"
WORDS = pack.words("1.2.3", f"{platform.machine().replace('arm64', 'aarch64')}-{SYSTEM}")


def install_with_npm():
    """The folder of the commands, and the link to the binary."""
    modules = Path("node_modules").resolve()
    pack.fill(pack.SOURCES / "npm/launcher", modules / "axiom-cas", WORDS)
    own = modules / "axiom-cas-{OS}-{CPU}".format(**WORDS)
    pack.fill(pack.SOURCES / "npm/platform", own, WORDS)
    assert json.loads((own / "package.json").read_text())["name"] == own.name
    (own / "bin").mkdir()
    (own / "bin/axiom").symlink_to(AXIOM)
    (modules / ".bin").mkdir()
    for name, file in json.loads((modules / "axiom-cas/package.json").read_text())["bin"].items():
        (modules / ".bin" / name).symlink_to(modules / "axiom-cas" / file)
    return modules / ".bin", own / "bin/axiom"


def install_with_pip():
    scripts = Path("a folder/bin").resolve()
    pack.fill(pack.SOURCES / "python/data/scripts", scripts, WORDS)
    (scripts / "axiom").symlink_to(AXIOM)
    return scripts, scripts / "axiom"


@pytest.fixture(params=[pytest.param(install_with_npm, marks=needs_node), install_with_pip])
def installed(request, clean_environment):
    return request.param()


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)


def test_arguments_streams_and_exit_codes_pass_through(installed):
    command = Path("axiom").absolute()
    command.symlink_to(installed[0] / "axiom-cas")
    assert run(command, "compute", "-q", input="6*7").stdout == "42\n"
    assert run(command, "verify", "-q", "2 * 3 = 5").returncode == 2
    failure = run(command, "compute", "$(x) +")
    assert (failure.returncode, failure.stderr) == (1, axiom("compute", "$(x) +", check=False).stderr)


async def test_the_official_client_is_served(installed):
    async with stdio_client(command=installed[0] / "axiom-cas") as client:
        assert "3*x^2" in (await client.call_tool("compute", {"problem": "diff(x^3, x)"})).model_dump_json()


def test_only_axiom_cas_asks_for_compact_replies_and_the_user_may_refuse(installed):
    commands, binary = installed
    binary.unlink()
    binary.write_text('#!/bin/sh\nprintf %s "$AXIOM_REPLIES"\n')
    binary.chmod(0o755)
    assert run(commands / "axiom-cas").stdout == "compact"
    assert run(commands / "axiom-cas", env=os.environ | {"AXIOM_REPLIES": "full"}).stdout == "full"
    assert run(commands / "axiom").stdout == ""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_binary(installed, stop):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([installed[0] / "axiom-cas", "batch"], bufsize=0, **pipes) as process:
        process.stdin.write(b'{"problem": "1"}\n')
        process.stdout.readline()
        process.send_signal(stop)
        assert process.wait(20) in (-stop, 128 + stop)
        assert process.stdout.read() == b""


@needs_node
def test_a_missing_binary_is_explained():
    commands, binary = install_with_npm()
    binary.unlink()
    done = run(commands / "axiom-cas", "--version")
    assert (done.returncode, done.stdout) == (1, "") and "with its optional dependencies" in done.stderr


def test_the_manifests_agree_on_their_names_and_version():
    pack.fill(pack.SOURCES, Path("filled"), WORDS)
    found = {path.relative_to("filled").as_posix(): json.loads(path.read_text()) for path in Path().rglob("*.json")}
    assert {manifest.get("version") for manifest in found.values()} == {"1.2.3", None}
    server = found["server.json"]
    assert server["name"] == found["npm/launcher/package.json"]["mcpName"] and len(server["description"]) <= 100
    assert f"mcp-name: {server['name']} " in Path("filled/README.md").read_text()
