"""Packs one binary into every package of its platform, in dist/. `scripts/release` runs it as `pack.py BINARY TARGET`.

The packages' sources are in frontends/packages. Words such as @VERSION@ in them are filled in on the way, and a closing
`.in` is dropped from a file's name.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import notices

ROOT = notices.ROOT
SOURCES = ROOT / "frontends/packages"
MCPB = ["npx", "--yes", "@anthropic-ai/mcpb@2.1"]
COMPLETIONS = {"bash": "axiom.bash", "zsh": "_axiom", "fish": "axiom.fish"}


def run(*command: str | Path, **options: Any) -> str:
    return str(subprocess.check_output(command, text=True, **options))


def words(version: str, target: str) -> dict[str, str]:
    """What the sources leave open, for a Rust target such as `aarch64-apple-darwin`."""
    workspace = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
    owner, name = workspace["repository"].split("/")[-2:]
    return {
        "VERSION": version,
        "DESCRIPTION": "Exact mathematics for language models: compute, verify and plot. Answers are right or not given.",
        "LICENSE": f"({workspace['license']}) AND LGPL-3.0-or-later",
        "REPOSITORY": workspace["repository"],
        "MCP_NAME": f"io.github.{owner}/{name}",
        "OS": "darwin" if target.endswith("darwin") else "linux",
        "CPU": {"x86_64": "x64", "aarch64": "arm64"}[target.split("-")[0]],
        "ROOT": json.dumps(str(ROOT), ensure_ascii=False)[1:-1],
    }


def fill(source: Path, destination: Path, values: dict[str, str]) -> None:
    """Copies a file or a folder of sources, with its open words filled in."""
    if source.is_dir():
        destination.mkdir(parents=True)
        for entry in source.iterdir():
            if entry.name != "__pycache__":
                fill(entry, destination / entry.name.removesuffix(".in"), values)
    else:
        destination.write_text(re.sub(r"@([A-Z_]+)@", lambda word: values[word[1]], source.read_text()))
        shutil.copymode(source, destination)


class Packer:
    """Each method that is named for a package stages it, and writes it into `out`."""

    def __init__(self, binary: Path, target: str, stage: Path) -> None:
        self.stage, self.target, self.out = stage, target, stage / "out"
        self.out.mkdir()
        self.binary = stage / "axiom"
        shutil.copy(binary, self.binary)
        run("strip", self.binary)
        if run(self.binary, "compute", "-q", "diff(x^3, x)") != "3*x^2\n":
            sys.exit(f"{binary} does not compute")

        self.version = run(self.binary, "--version").strip()
        self.name = f"axiom-cas-{self.version}-{target}"
        self.values = words(self.version, target)
        self.licences = notices.texts()

    def add_licences(self, folder: Path, notice: str = "README.md") -> None:
        for name in ("LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.md"):
            shutil.copy(ROOT / name, folder)
        (folder / "THIRD-PARTY-LICENSES.txt").write_text(self.licences)
        fill(SOURCES / "README.md.in", folder / notice, self.values)

    def staged(self, source: str, *, with_binary: bool) -> Path:
        folder = self.stage / source
        fill(SOURCES / source, folder, self.values)
        self.add_licences(folder)
        if with_binary:
            (folder / "bin").mkdir()
            shutil.copy(self.binary, folder / "bin")
        return folder

    def archive(self) -> str:
        folder = self.stage / f"axiom-{self.version}-{self.target}"
        for name in ("docs", "skills"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "README.md", folder)
        shutil.copy(self.binary, folder)
        (folder / "axiom-math").symlink_to("axiom")
        self.add_licences(folder, notice="SOURCE.md")
        (folder / "completions").mkdir()
        for shell, name in COMPLETIONS.items():
            (folder / "completions" / name).write_text(run(self.binary, "completions", shell))

        path = self.out / f"{folder.name}.tar.gz"
        with tarfile.open(path, "w:gz", compresslevel=6) as archive:
            archive.add(folder, folder.name)
        Path(f"{path}.sha256").write_text(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n")
        return path.name

    def wheel(self) -> None:
        """Maturin reads the symbols of the binary, and tags the wheel with the oldest glibc that has them."""
        folder = self.staged("python", with_binary=False)
        metadata = json.loads(run("cargo", "metadata", "--format-version=1", "--no-deps", cwd=ROOT))
        (crate,) = (crate for crate in metadata["packages"] if crate["name"] == "axiom-cli")
        # Maturin may move the file that it packs.
        binary = shutil.copy(self.binary, str(folder))
        artifact = {
            "reason": "compiler-artifact",
            "package_id": crate["id"],
            "manifest_path": crate["manifest_path"],
            "target": next(target for target in crate["targets"] if target["kind"] == ["bin"]),
            "profile": {"opt_level": "3", "debug_assertions": False, "overflow_checks": False, "test": False},
            "features": [],
            "filenames": [binary],
            "executable": binary,
            "fresh": True,
        }
        environment = os.environ | {
            "CARGO": str(folder / "ready-cargo"),
            "READY_ARTIFACT": json.dumps(artifact),
            "CARGO_TARGET_DIR": str(self.stage / "target"),
        }
        run("maturin", "build", "--auditwheel=check", "--out", self.out, cwd=folder, env=environment)

    def npm(self) -> None:
        for folder in self.staged("npm/launcher", with_binary=False), self.staged("npm/platform", with_binary=True):
            run("npm", "pack", "--loglevel=warn", "--pack-destination", self.out, cwd=folder)

    def bundle(self) -> None:
        run(*MCPB, "pack", self.staged("mcpb", with_binary=True), self.out / f"{self.name}.mcpb", cwd=self.stage)

    def plugin(self) -> None:
        """Claude Code puts a plugin's bin/ on the PATH, where the skill's commands find the binary."""
        folder = self.staged("plugin", with_binary=True)
        shutil.copytree(ROOT / "skills", folder / "skills")
        shutil.make_archive(str(self.out / f"{self.name}-plugin"), "zip", folder)


def main(binary: str, target: str) -> None:
    dist = ROOT / "dist"
    with tempfile.TemporaryDirectory() as stage:
        packer = Packer(Path(binary), target, Path(stage))
        archive = packer.archive()
        packer.wheel()
        packer.npm()
        packer.bundle()
        packer.plugin()
        fill(SOURCES / "server.json", packer.out / "server.json", packer.values)

        dist.mkdir(exist_ok=True)
        for file in sorted(packer.out.iterdir()):
            print(f"axiom: packed {shutil.copy(file, dist)}", file=sys.stderr)
    print(dist / archive)


if __name__ == "__main__":
    main(*sys.argv[1:])
