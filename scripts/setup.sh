# Sourced by the other scripts: finds the repository, and installs what is missing. It says so first, and
# prints only to standard error, so that `scripts/run` can serve MCP on standard output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
PATH=$PATH:$HOME/.cargo/bin:/usr/sbin

say() { echo "axiom: $*" >&2; }

# install_packages DEBIAN_PACKAGE...
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "please install these first: $*"
    return 1
  fi
  say "installing with apt-get: $*"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" </dev/null >&2
}

# need COMMAND:DEBIAN_PACKAGE...
need() {
  local missing=() pair
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}

# GMP and MPFR are built from source.
need_build_tools() {
  if ! command -v cargo >/dev/null; then
    say "Rust 1.95 or later is needed: see https://rustup.rs"
    return 1
  fi
  need cc:build-essential make:make m4:m4 diff:diffutils
  # Their builds start a shell for each file, and dash starts sooner than bash.
  if [ -z "${CONFIG_SHELL:-}" ] && command -v dash >/dev/null; then
    CONFIG_SHELL=$(command -v dash)
    export CONFIG_SHELL
  fi
}

# need_python [PREFIX]
# Puts the packages of PREFIXrequirements.txt on the PATH, in a virtual environment under target/.
need_python() {
  need python3:python3
  local venv=$target/${1:-}venv wanted=$root/scripts/${1:-}requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    say "installing the Python packages of ${wanted#"$root"/} into $venv"
    python3 -m venv "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check -r "$wanted" >&2
    cp "$wanted" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}
