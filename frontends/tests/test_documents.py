"""Runs the commands in the README, the skill, the tutorial and the manual of the command line.

A command is a line that starts with `axiom `, `$ axiom ` or `scripts/run ` in an `sh` or `console` block. It must exit
with 0, or with N if it ends in `# exits N`. In a `console` block, the lines after it must be its output, in which a
line of `…` stands for any lines. A command that serves until it is stopped is only checked against the flags.
"""

import re
import subprocess

import pytest

from support import ROOT

DOCUMENTS = ["README.md", "skills/axiom-math/SKILL.md", "docs/cli.md", "docs/plot.md", "docs/tutorial.md"]
DOCUMENTS += ["docs/data.md", "docs/proofs.md", "docs/scripts.md", "docs/wolfram.md", "docs/jobs.md"]
NEEDS_A_PEER = re.compile(r"axiom (serve|notebook|bench|status|doctor|--transport)\b|axiom mcp.*notebook")


def commands(path):
    for language, block in re.findall(r"(?ms)^```(sh|console)\n(.*?)^```", path.read_text() if path.exists() else ""):
        for entry in re.split(r"(?m)^(?=\$ )" if language == "console" else r"(?m)^", block):
            command, _, output = entry.removeprefix("$ ").partition("\n")
            if command.startswith(("axiom ", "scripts/run ")):
                yield re.sub("^scripts/run", "axiom", command), output


@pytest.mark.parametrize("document", DOCUMENTS)
def test_the_commands_do_what_the_document_says(document):
    faults = []
    for command, expected in commands(ROOT / document):
        if NEEDS_A_PEER.match(command):
            command, expected = re.sub(r"\s+#.*", "", command) + " --help", ""
        done = subprocess.run(["bash", "-c", command], input="", capture_output=True, text=True, timeout=60)
        code = re.search(r"# .*exits (\d)", command)
        pattern = "".join(
            "(?s:.*)" if line == "…" else re.escape(line) + "\n" for line in expected.strip().splitlines()
        )
        shown = (done.stdout or done.stderr).strip() + "\n"
        if done.returncode != int(code[1] if code else 0) or (pattern and not re.fullmatch(pattern, shown)):
            faults.append(f"{command}\n  exits {done.returncode}: {done.stdout}{done.stderr}")
    assert not faults, "\n".join(faults)


def test_the_skill_has_its_front_matter_and_its_commands():
    skill = ROOT / "skills/axiom-math/SKILL.md"
    assert re.match(r"---\nname: axiom-math\ndescription: .{1,1024}\n(.+\n)*---\n", skill.read_text())
    assert len(list(commands(skill))) >= 15
