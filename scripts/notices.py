#!/usr/bin/env python3
"""Writes THIRD-PARTY-NOTICES.md from the lock file and the list of the page's libraries.

notices.py            rewrites the file
notices.py --check    fails if the file is out of date
notices.py --texts    prints the licence files of the same crates and libraries, for the packages
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOTICES = ROOT / "THIRD-PARTY-NOTICES.md"
VENDOR = ROOT / "frontends/notebook/page/vendor"
HEAD = """# Third-party notices

Axiom's own code is under the MIT or the Apache-2.0 licence, at your choice. `scripts/notices.py` writes this page from
`Cargo.lock` and the list of the page's libraries. Each package has the licence texts in `THIRD-PARTY-LICENSES.txt`.

## The LGPL parts

The binary is statically linked with GMP and MPFR, through the crates `gmp-mpfr-sys` and `rug`. All four are under the
GNU Lesser General Public License, version 3 or later. If you distribute the binary, or a program that embeds
`axiom-api`, section 4 of that licence requires you to:

- say that these libraries are used and are covered by the LGPL, and include the texts of the LGPL and the GPL;
- provide the libraries' source, which is in those two crates at the versions below;
- provide the rest of the program as source or object code, so that a recipient can relink it with changed libraries,
  and allow the reverse engineering needed to debug such changes.

For an unchanged Axiom, that source is `axiom-VERSION-source.tar.gz` of the same release, which `scripts/release-source`
builds. To relink, copy a crate out of its `vendor` folder, change it, point Cargo's `[patch]` at it, and run
`GMP_MPFR_SYS_CACHE= cargo build --release`. The empty setting keeps Cargo from reusing libraries that it built before.
The new binary can replace the one in any package. Running Axiom as a service, without handing out the binary, requires
none of this.

## The fonts

Plots use DejaVu Sans, which is built in. It is © 2003 Bitstream, Inc., with glyphs © 2006 Tavmjong Bah, under the
Bitstream Vera licence; DejaVu's own changes are in the public domain. The font may not be sold by itself.

The notebook page, and a notebook that is exported as HTML, use KaTeX's fonts. They are © 2009-2010 Design Science, Inc.
and © 2014-2018 Khan Academy, under the SIL Open Font License 1.1, with their names reserved. Each font file says so.

## Crates in the binary

| crate | version | licence |
| --- | --- | --- |
"""
LIBRARIES_HEAD = """
## Libraries of the notebook page

These are built into the binary. `frontends/notebook/page/vendor/licences.json` has their licence texts.

| package | version | licence |
| --- | --- | --- |
"""


def libraries() -> list[dict[str, str]]:
    """The name, the version, the licence and its text for each package that `scripts/page-libraries` bundled."""
    return list(json.loads((VENDOR / "licences.json").read_text()))


def crates() -> list[tuple[str, str, str]]:
    """The name, the version and the licence of each crate that is linked in, on Linux or macOS."""
    command = "cargo tree --locked --package axiom-cli --edges normal,no-proc-macro --prefix none --format {p}|{l}"
    targets = ["--target=x86_64-unknown-linux-gnu", "--target=aarch64-apple-darwin"]
    tree = subprocess.check_output(command.split() + targets, cwd=ROOT, text=True)
    return sorted({row for row in re.findall(r"(?m)^(\S+) v(\S+)\|(.*?)(?: \(\*\))?$", tree)})


def texts_of(crate: dict[str, Any]) -> list[str]:
    """The licence files of a crate. One that ships none gets the MIT licence, under the authors of its manifest."""
    files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    files = [file for file in files if file.is_file() and re.match(r"(?i)licen[sc]e|copying|notice", file.name)]
    if files:
        return [file.read_text(errors="replace") for file in files]
    if crate["license"] != "MIT":
        sys.exit(f"{crate['name']} ships no text of its licence, {crate['license']}")
    terms = "".join((ROOT / "LICENSE-MIT").read_text().partition("Permission is")[1:])
    return [f"Copyright (c) {', '.join([*crate['authors'], 'the contributors'])} of {crate['repository']}\n\n{terms}"]


def texts() -> str:
    """Each different text once, after the names of the crates that carry it."""
    metadata = subprocess.check_output(["cargo", "metadata", "--locked", "--format-version=1"], cwd=ROOT, text=True)
    manifests = {(crate["name"], crate["version"]): crate for crate in json.loads(metadata)["packages"]}
    carriers: dict[str, list[str]] = {}
    for name, version, _ in crates():
        for text in texts_of(manifests[name, version]):
            carriers.setdefault(text.strip(), []).append(f"{name} {version}")
    for library in libraries():
        carriers.setdefault(library["text"].strip(), []).append(f"{library['name']} {library['version']}")
    carriers[(VENDOR / "OFL.txt").read_text().strip()] = ["KaTeX's fonts"]
    return "".join(f"==== {', '.join(sorted(set(names)))}\n\n{text}\n\n" for text, names in carriers.items())


def main() -> str | None:
    if sys.argv[1:] == ["--texts"]:
        print(texts())
        return None
    page = HEAD + "".join(f"| {name} | {version} | {licence} |\n" for name, version, licence in crates())
    page += LIBRARIES_HEAD + "".join("| {name} | {version} | {licence} |\n".format(**one) for one in libraries())
    if sys.argv[1:] == ["--check"]:
        return None if NOTICES.read_text() == page else f"{NOTICES.name} is out of date: run scripts/notices.py"
    NOTICES.write_text(page)
    return None


if __name__ == "__main__":
    sys.exit(main())
