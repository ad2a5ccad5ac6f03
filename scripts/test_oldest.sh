#!/bin/bash
# Runs the tests with the oldest release of each dependency that pyproject.toml allows. Arguments go to pytest.
# Needs uv, which also finds or fetches the oldest Python that we support.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

uv venv --quiet --python 3.11 "$work/venv"
uv pip compile --quiet --python "$work/venv" --resolution lowest-direct --only-binary :all: pyproject.toml >"$work/oldest.txt"
# The test tools have no bounds, and take whichever releases fit.
uv pip install --python "$work/venv" --constraints "$work/oldest.txt" --editable '.[test]'

mkdir "$work/home"
env -i HOME="$work/home" PATH=/usr/bin:/bin LANG=C.UTF-8 "$work/venv/bin/pytest" "$@"
