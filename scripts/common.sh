# shellcheck shell=bash
# Shared by the scripts beside it. Sourcing it enters the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# tests/kit looks in the same place.
export CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/libopencl-sys

# The features that only add to the API, and change no call. The tests turn them all on; the linters try each alone too.
# shellcheck disable=SC2034
ADDITIONS=(bytemuck checked names)

# The layer is tested with this one.
# shellcheck disable=SC2034
PYOPENCL=pyopencl==2026.1.4

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

need_cargo() {
    has cargo || die "Install Rust first (https://rustup.rs), then run this again."
}

# Runs an installer, which mostly waits for the network, and meanwhile builds the tests with feature `debug`.
# That build may fail for want of what is being installed. The tests' own run then does it again.
while_building_tests() {
    cargo test --locked --no-run --features "${ADDITIONS[*]} debug dynamic" &>/dev/null &
    local build=$! status=0
    "$@" || status=$?
    ((status == 0)) || kill "$build" 2>/dev/null || true
    wait "$build" || true
    return "$status"
}

# Installs those of the given Debian packages that are missing. Elsewhere it names them and fails.
# It also fails rather than remove a package that conflicts with one.
install_packages() {
    if ! has apt-get; then
        echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
        return 1
    fi
    local package missing=() sudo=()
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        has sudo || die "As root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, and need not stop the install.
    "${sudo[@]}" apt-get -qq update || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-remove --no-install-recommends "${missing[@]}" >/dev/null
}

# Usage: install_python FOLDER PACKAGE... Puts wheels in that folder of the cache, for PYTHONPATH.
install_python() {
    local folder=$CACHE/$1 stamp
    shift
    python3 -m pip --version &>/dev/null || install_packages python3-pip || return
    stamp="$(python3 --version) $*"
    [[ $(cat "$folder/.installed" 2>/dev/null) != "$stamp" ]] || return 0
    echo "Installing $*"
    rm -rf "$folder"
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --only-binary :all: --target "$folder" "$@" &&
        echo "$stamp" >"$folder/.installed"
}

# Usage: unpack_wheel FOLDER PACKAGE PATTERN... Puts the files of a wheel for Linux whose paths end so in that folder.
unpack_wheel() (
    python3 -m pip --version &>/dev/null || install_packages python3-pip || exit
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    python3 -m pip download --quiet --no-deps --only-binary :all: --platform manylinux_2_28_x86_64 \
        --dest "$scratch" "$2" || exit
    mkdir -p "$1"
    python3 - "$scratch"/*.whl "$1" "${@:3}" <<'PYTHON'
import pathlib, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as wheel:
    for name in map(pathlib.PurePosixPath, wheel.namelist()):
        if any(map(name.match, sys.argv[3:])):
            pathlib.Path(sys.argv[2], name.name).write_bytes(wheel.read(str(name)))
PYTHON
)
