#!/bin/bash
# Runs the tests with the oldest Python, SQLite and dependencies that we support, on Linux. Arguments go to pytest.
# Needs uv, micromamba and a Python 3.11 that uses the system's SQLite.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

uv venv --quiet --python 3.11 "$work/venv"
uv pip compile --quiet --python "$work/venv" --resolution lowest-direct --only-binary :all: pyproject.toml >"$work/oldest.txt"
# The test tools have no bounds, and take whichever releases fit.
uv pip install --python "$work/venv" --constraints "$work/oldest.txt" --editable '.[test]'

micromamba create --yes --quiet --prefix "$work/sqlite" --override-channels -c conda-forge --no-deps sqlite=3.34
# Each process loads this SQLite first. Python names functions that it lacks, so those are looked up only when called.
echo "import ctypes, os, sys; ctypes.CDLL('$work/sqlite/lib/libsqlite3.so.0'); sys.setdlopenflags(os.RTLD_LAZY)" \
    >"$work/venv/lib/python3.11/site-packages/old_sqlite.pth"

# No test may see the machine's own agent folders or CLIs.
mkdir "$work/home"
isolated() { env -i HOME="$work/home" PATH="$work/home/bin" LANG=C.UTF-8 "$@"; }
isolated "$work/venv/bin/python" -c 'import sqlite3; assert sqlite3.sqlite_version_info[:2] == (3, 34)'
isolated "$work/venv/bin/pytest" -rfEs "$@"
