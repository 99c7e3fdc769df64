"""Installs each package of a folder in an empty place, with no Rust on the PATH, no cache and no network.

Each must install and answer within 15 s, serve the official MCP client, and carry its licences.
`scripts/check-packages` runs it as `check_packages.py FOLDER`.
"""

import asyncio
import json
import shutil
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from mcp import Client, StdioServerParameters

import pack

SECONDS = 15
# What the installers and the launchers call. Nothing else is on the PATH.
PROGRAMS = ["sh", "readlink", "node", "npx", "uv", "uvx", "unzip"]
LICENCES = {
    "LICENSE-MIT": ["Permission is hereby granted"],
    "LICENSE-APACHE": ["Apache License"],
    "THIRD-PARTY-NOTICES.md": ["relink"],
    "THIRD-PARTY-LICENSES.txt": ["GNU LESSER GENERAL PUBLIC LICENSE", "GNU GENERAL PUBLIC LICENSE"],
}
MODULE_CHECK = """
from axiom_cas import compute, grade, plot, verify
assert compute("6*7").display == "42" and verify("1 < 2") and plot("x").image and grade(gold="1/2", reply="So 0.5")
"""


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"Error: {complaint}")


class Trial:
    """An empty home. Each method that is named for an installer returns the command that starts `axiom`."""

    def __init__(self, dist: Path, home: Path) -> None:
        self.dist, self.home = dist, home
        programs = home / "programs"
        programs.mkdir()
        for name in PROGRAMS:
            (programs / name).symlink_to(shutil.which(name) or sys.exit(f"Error: {name} is not installed"))
        self.environment = {"PATH": str(programs), "HOME": str(home), "PIP_ROOT_USER_ACTION": "ignore"}

    def package(self, pattern: str) -> str:
        found = list(self.dist.glob(pattern))
        require(len(found) == 1, f"{self.dist} must hold one {pattern}, and has {len(found)}")
        return str(found[0])

    def run(self, *command: str) -> str:
        return pack.run(*command, cwd=self.home, env=self.environment, timeout=120)

    def pip(self) -> list[str]:
        python = str(self.home / "venv/bin/python")
        self.run(sys.executable, "-m", "venv", "--without-pip", "venv")
        self.run(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", self.package("*.whl"))
        self.run(python, "-c", MODULE_CHECK)
        return [str(self.home / "venv/bin/axiom-cas")]

    def pip_into_folder(self) -> list[str]:
        self.run(sys.executable, "-m", "pip", "install", "--no-index", "--target", ".", self.package("*.whl"))
        self.run(sys.executable, "-c", MODULE_CHECK)
        return [str(self.home / "bin/axiom-cas")]

    def uvx(self) -> list[str]:
        return ["uvx", "--quiet", "--offline", "--python", sys.executable, "--from", self.package("*.whl"), "axiom-cas"]

    def npx(self) -> list[str]:
        tarballs = [self.package("axiom-cas-[0-9]*.tgz"), self.package("axiom-cas-[a-z]*.tgz")]
        return ["npx", "--yes", "--offline", *(f"--package={tarball}" for tarball in tarballs), "axiom-cas"]

    def bundle(self) -> list[str]:
        self.run("unzip", self.package("*.mcpb"), "-d", "bundle")
        server = json.loads((self.home / "bundle/manifest.json").read_text())["server"]["mcp_config"]
        self.environment |= server["env"]
        return [server["command"].replace("${__dirname}", str(self.home / "bundle"))]

    def plugin(self) -> list[str]:
        self.run("unzip", self.package("*-plugin.zip"), "-d", "plugin")
        require(list(self.home.glob("plugin/skills/*/SKILL.md")), "the plugin has no skill")
        server = json.loads((self.home / "plugin/.claude-plugin/plugin.json").read_text())["mcpServers"]["axiom"]
        self.environment |= server["env"]
        return [server["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(self.home / "plugin"))]

    async def serve(self, command: list[str]) -> None:
        server = StdioServerParameters(command=command[0], args=command[1:], env=self.environment, cwd=self.home)
        async with Client(server) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            reply = await client.call_tool("compute", {"problem": "diff(x^3, x)"})
        require(names == ["compute", "verify", "plot"], f"the tools are {names}")
        require(reply.structured_content is None, "the reply is not compact")
        require(not reply.is_error and "3*x^2" in reply.model_dump_json(), f"the reply is {reply}")


def try_installer(install: Callable[[Trial], list[str]], dist: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        trial, name, start = Trial(dist, Path(home)), install.__name__, time.monotonic()
        command = install(trial)
        answer = trial.run(*command, "compute", "-q", "diff(x^3, x)")
        seconds = time.monotonic() - start
        require(answer == "3*x^2\n", f"{name}: the answer is {answer!r}")
        require(seconds <= SECONDS, f"{name}: installing and answering took {seconds:.1f} s")
        asyncio.run(asyncio.wait_for(trial.serve(command), 60))
        print(f"{name}: installed and answered in {seconds:.1f} s, and served the MCP client")


def check_contents(package: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if zipfile.is_zipfile(package):
            shutil.unpack_archive(package, folder, "zip")
        else:
            with tarfile.open(package) as archive:
                archive.extractall(folder, filter="data")
        for name, phrases in LICENCES.items():
            text = "".join(file.read_text() for file in Path(folder).rglob(name))
            require(all(phrase in text for phrase in phrases), f"{package.name} lacks {name}, or part of it")
        if package.suffix == ".mcpb":
            print(pack.run(*pack.MCPB, "validate", "manifest.json", cwd=folder).strip())
    print(f"{package.name}: {package.stat().st_size / 1e6:.1f} MB, with its licences")


def main(dist: Path) -> None:
    for install in (Trial.pip, Trial.pip_into_folder, Trial.uvx, Trial.npx, Trial.bundle, Trial.plugin):
        try_installer(install, dist)
    for package in sorted(dist.iterdir()):
        if package.suffix in (".gz", ".whl", ".tgz", ".mcpb", ".zip") and not package.name.endswith("-source.tar.gz"):
            check_contents(package)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
