#!/bin/bash
# Runs the tests with Windows Python under Wine, on x86-64 Linux. Arguments go to pytest.
# Needs wine, micromamba, uv and binutils. What it builds is kept in $WINDOWS_DIR (1 GB); delete that to start afresh.
set -euo pipefail
cd "$(dirname "$0")/.."
built=$(realpath -m "${WINDOWS_DIR:-.windows}")
python=$built/python
wine=$(command -v wine)
wineserver=$(command -v wineserver)

# Wine links the Windows user's folders to those in HOME and can start Linux programs, so it gets an empty home and PATH.
in_wine() {
    env -i HOME="$built/home" PATH="$built/home/bin" LANG=C.UTF-8 \
        WINEPREFIX="$built/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=' \
        WINEPATH="$python;$python/Library/bin" PYTHONPYCACHEPREFIX="Z:$built/bytecode" PYTHONPATH="Z:$PWD" "$@"
}

if [ ! -e "$built/ready" ]; then
    mkdir -p "$built/home"
    micromamba create --yes --quiet --prefix "$python" --platform win-64 --override-channels -c conda-forge python=3.12
    # Wine 8 crashes in WMI and in CopyFile2, and Python can do without both.
    rm "$python/DLLs/_wmi.pyd"
    echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/site-packages/wine.pth"
    # Wheels built with Rust take their random numbers from a library that Wine 8 lacks.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$built/random.def"
    ld -m i386pep --shared -e 0 -o "$python/bcryptprimitives.dll" "$built/random.def"
    in_wine "$wine" winecfg -v win10
    in_wine "$wineserver" --wait
    # Windows shares its own drive so, and the tests of network paths use that.
    mkdir -p "$built/prefix/dosdevices/unc/localhost"
    ln -sfn ../../../drive_c "$built/prefix/dosdevices/unc/localhost/c\$"
    touch "$built/ready"
fi
uv pip install --quiet --python-platform windows --python-version 3.12 --only-binary :all: \
    --target "$python/Lib/site-packages" --requirements pyproject.toml --extra test

# Python cannot start if its outputs are files, so they are a pipe. Wine's services hold that open until they are stopped.
{
    trap 'in_wine "$wineserver" --kill || true' EXIT
    in_wine "$wine" "$python/python.exe" -m pytest -p no:cacheprovider -rfEs "$@" </dev/null 2>&1
} | cat
