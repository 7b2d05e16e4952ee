# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the repository's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Where scripts/setup puts what it takes from conda-forge. gx and its build look there too.
export GX_TOOLS=${XDG_DATA_HOME:-$HOME/.local/share}/gx
export PATH=$PATH:$GX_TOOLS/lint/bin
if [[ -x $GX_TOOLS/dotnet/lib/dotnet/dotnet ]]; then
    export DOTNET_ROOT=$GX_TOOLS/dotnet/lib/dotnet
    export PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1

say() {
    printf '\n== %s\n' "$*"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1); then
        printf '%s\n' "$output"
        return 1
    fi
}

# configure FOLDER [cmake options]
configure() {
    local options=(-B "$1" "${@:2}")
    if [[ ! -f $1/CMakeCache.txt ]]; then
        options+=(-G Ninja)
    fi
    quietly cmake "${options[@]}"
}

# build FOLDER [targets]
build() {
    local folder=$1
    shift
    quietly cmake --build "$folder" --parallel "$(nproc)" ${1:+--target "$@"}
}

# build_windows [targets]
build_windows() {
    configure build/windows --toolchain "$PWD/cmake/mingw-w64.cmake" -DGX_WARNINGS_AS_ERRORS=ON
    build build/windows "$@"
}

# build_dotnet PROJECT_OR_SOLUTION
build_dotnet() {
    quietly dotnet build "$1" --configuration Release --disable-build-servers
}

# run_suite [options of suite.py]: the tests and examples of every language.
run_suite() {
    local jobs=2
    # Some tests measure a GPU's free memory.
    if [[ ${GX_DEVICE:-} != cpu* && (-e /dev/nvidiactl || -e /dev/dxg) ]]; then
        jobs=1
    fi
    GX_LIBRARY=$PWD/build/lib/libgx.so scripts/suite.py --jobs $jobs \
        build/dotnet/bin/Gx.Tests/release/Gx.Tests.dll build/bin "$@"
}

# Free Pascal's units for Windows, which Debian does not ship.
export win64_units=$PWD/build/windows/pascal-units
build_win64_units() {
    if [[ ! -f $win64_units/consoletestrunner.ppu ]]; then
        quietly bindings/pascal/build-win64-units "$win64_units"
    fi
}

# Readies Wine, until stop_wine. Its share \\server\share is the drive C.
start_wine() {
    # Without the overrides, a new prefix offers to download .NET and a browser.
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    mkdir -p "$WINEPREFIX"
    stop_wine
    wineserver --persistent=600
    wine wineboot --init >"$WINEPREFIX.log" 2>&1
    mkdir -p "$WINEPREFIX/dosdevices/unc/server"
    ln -sfn "$WINEPREFIX/drive_c" "$WINEPREFIX/dosdevices/unc/server/share"
}

stop_wine() {
    wineserver --kill || true
    wineserver --wait
}
