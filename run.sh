#!/usr/bin/env bash
# Sets up what is missing, then runs ML Playground.
#   ./run.sh [ARGUMENTS]   the app: any arguments of `playground`
#   ./run.sh test [...]    the tests, with no display
#   ./run.sh bench [...]   the benchmark
#   ./run.sh install       only sets up what the tests and lint need
#   ./run.sh lint          ruff, mypy and import-linter
#   ./run.sh translate     updates and compiles the catalogues
#   ./run.sh package       a double-click app for this system, in dist/
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv="$root/.venv"

fail() { echo "run.sh: $*" >&2; exit 1; }

# Installs those of the given Debian packages that are missing: as root, or after asking.
need_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed missing=() package answer
  installed=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package}\n' | awk '$1 == "ii" {print $2}')
  for package in "$@"; do
    # Newer releases add "t64" to some names.
    grep -qxF -e "$package" -e "${package}t64" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  local install="apt-get install -y --no-install-recommends ${missing[*]}"
  local line="sudo apt-get update && sudo $install"
  if [ "$(id -u)" = 0 ]; then
    echo "Installing system packages: ${missing[*]}" >&2
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive $install -qq; } >&2 && return 0
  elif [ -t 0 ] && command -v sudo >/dev/null; then
    read -r -p "Some system packages are missing. Run \"$line\"? [y/N] " answer
    [[ $answer == [yY]* ]] && sh -c "$line" >&2 && return 0
  fi
  fail "some system packages are missing. Run this, then try again:"$'\n'"  $line"
}

find_python() {
  local candidate
  for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  fail "Python 3.11 or newer is needed. If it has another name, set PYTHON to that."
}

# set_up EXTRA [PACKAGE...]: installs the system packages, then the project with that extra, if any.
set_up() {
  local stamp="$venv/.installed${1:+-$1}" packages=("${@:2}") wanted python=""
  wanted=$(echo "$root" | cat - "$root/pyproject.toml" | cksum)
  if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
    need_packages "${@:2}"
    return
  fi
  if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null ||
      packages+=("$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')")
  fi
  need_packages ${packages[@]+"${packages[@]}"}
  [ -z "$python" ] || "$python" -m venv --clear "$venv"
  echo "Installing Python packages into $venv. This happens once." >&2
  # The checks import a small part of what they install, so that is compiled as it is used.
  "$venv/bin/python" -m pip install --quiet ${1:+--no-compile} --editable "$root${1:+[$1]}" >&2
  echo "$wanted" >"$stamp"
}

qt=(libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core)
x11=(libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-image0 libxcb-render-util0
  libxcb-randr0 libxcb-xkb1 libxkbcommon-x11-0)
wayland=(libwayland-client0 libwayland-cursor0 libwayland-egl1)

case "${1:-}" in
  test)
    set_up test "${qt[@]}"
    cd "$root"
    # Many tests start a process, which is a second quicker with byte code to read.
    unset PYTHONDONTWRITEBYTECODE
    # Each core has a process already.
    export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
    exec "$venv/bin/python" -m pytest -q -n auto --maxprocesses 4 --dist worksteal "${@:2}"
    ;;
  install)
    set_up test "${qt[@]}"
    set_up lint
    exit
    ;;
  bench)
    set_up test "${qt[@]}" ${DISPLAY:+"${x11[@]}"}
    cd "$root"
    exec "$venv/bin/python" -m tests.benchmarks "${@:2}"
    ;;
  lint)
    set_up lint
    cd "$root"
    "$venv/bin/python" -m ruff check .
    "$venv/bin/python" -m ruff format --check .
    "$venv/bin/python" -m mypy
    exec "$venv/bin/lint-imports"
    ;;
  translate)
    set_up test
    cd "$root"
    exec "$venv/bin/python" -m translating "${@:2}"
    ;;
  package)
    set_up package "${qt[@]}" "${x11[@]}" "${wayland[@]}" binutils
    exec "$venv/bin/python" "$root/packaging/build.py"
    ;;
  fit | sweep | gram | mark | list | -h | --help) set_up "" ;;
  export) set_up "" "${qt[@]}" ;;
  *) set_up "" "${qt[@]}" "${x11[@]}" "${wayland[@]}" ;;
esac
exec "$venv/bin/python" -m playground "$@"
