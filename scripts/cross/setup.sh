#!/usr/bin/env bash
# Usage: setup.sh [TARGET...]
# Installs what run.sh needs for the given targets (default: all): Debian packages, and the rest
# under $CROSS_PREFIX (default: ~/.cache/vtable-cross). See docs/testing.md.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=targets.sh
. "$here/targets.sh"
# shellcheck source=sysroot.sh
. "$here/sysroot.sh"
# shellcheck source=windows.sh
. "$here/windows.sh"

# Prints the Debian packages that the selected target needs, on one line.
packages() {
    local windows='wine64 clang-19 clang-tools-19 lld-19 llvm-19 libwine-dev'
    case $target in
    x86_64-pc-windows-msvc) echo "$windows" mingw-w64-x86-64-dev ;;
    i686-pc-windows-msvc) echo "$windows" mingw-w64-i686-dev wine32:i386 ;;
    x86_64-pc-windows-gnu) echo "$windows" g++-mingw-w64-x86-64-posix ;;
    aarch64-unknown-linux-gnu) echo g++-aarch64-linux-gnu qemu-user ;;
    i686-unknown-linux-gnu) echo g++-i686-linux-gnu libc6-i386 lib32stdc++6 ;;
    sanitize) echo g++ clang-19 libclang-rt-19-dev llvm-19 ;;
    esac
}

# is_built FOLDER KEY
is_built() { [[ $(cat "$1/.done" 2>/dev/null) == "$2" ]]; }

# build FOLDER KEY FUNCTION: has FUNCTION fill FOLDER afresh, unless it is complete for this KEY.
build() {
    ! is_built "$1" "$2" || return 0
    say "building $1"
    rm -rf "$1" "$work"
    mkdir -p "$1" "$work"
    cd "$work"
    "$3" "$1"
    cd "$prefix"
    rm -rf "$work"
    echo "$2" >"$1/.done"
}

(($#)) || set -- "${targets[@]}"
# MinGW's tests load a DLL that is built for MSVC.
! is_one_of x86_64-pc-windows-gnu "$@" || set -- "$@" x86_64-pc-windows-msvc
wanted=()
for name; do
    select_target "$name"
    read -ra needed <<<"$(packages)"
    wanted+=("${needed[@]}")
done

# Keep to the toolchain that is active in the caller's folder.
toolchain=$(rustc --print sysroot)
PATH=$toolchain/bin:$PATH
work=$prefix/.cross-scratch

mkdir -p "$prefix"
exec 9>"$prefix/.lock"
flock 9

install_packages "${wanted[@]}"
for name; do
    select_target "$name"
    if uses_wine; then set_up_windows; fi
    if [[ $target != sanitize ]]; then set_up_sysroot; fi
done
