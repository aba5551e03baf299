# shellcheck shell=bash disable=SC2034
# The targets, and where their tools live.
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

wine_targets=(x86_64-pc-windows-msvc i686-pc-windows-msvc x86_64-pc-windows-gnu)
runnable_targets=("${wine_targets[@]}" aarch64-unknown-linux-gnu i686-unknown-linux-gnu)
# These have no linker, C++ library or runner, and count only on `core` and `alloc`.
compile_only_targets=(aarch64-apple-darwin x86_64-apple-darwin aarch64-pc-windows-msvc)
targets=("${runnable_targets[@]}" "${compile_only_targets[@]}" sanitize)

prefix=$(realpath -m "${CROSS_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/vtable-cross}")
llvm=/usr/lib/llvm-19/bin
rust_version=$(rustc -vV | sed -n 's/^release: //p')

uses_wine() { is_one_of "$target" "${wine_targets[@]}"; }
is_compile_only() { is_one_of "$target" "${compile_only_targets[@]}"; }

# Validates a target and sets target and sysroot (its Rust standard library); under Wine also
# runtime (headers, libraries and DLLs), cl_flags and Wine's environment.
select_target() {
    is_one_of "$1" "${targets[@]}" || die "unknown target '$1'; known: ${targets[*]}"
    # Flag variables are split at whitespace.
    [[ $prefix != *[[:space:]]* ]] ||
        die "set CROSS_PREFIX to a folder without whitespace in its path; it is now '$prefix'"
    target=$1
    sysroot=$prefix/$target/rust-$rust_version
    uses_wine || return 0

    runtime=$prefix/$target/runtime
    # Wine's C headers stand in for the Windows SDK; win/crt defines part of what they declare.
    cl_flags=("--target=${target%-*}-msvc" -GS- -D_ACRTIMP= "-imsvc$runtime/include"
        -imsvc/usr/include/wine/wine/msvcrt -imsvc/usr/include/wine/wine/windows)

    # With winedbg enabled a crashed program can exit 0. The rest are installers and desktop
    # integration.
    local disabled=winedbg.exe,winemenubuilder.exe,mscoree,mshtml
    if [[ $target == i686-* ]]; then
        export WINEARCH=win32 WINELOADER=/usr/lib/wine/wine
        # Wine 8 reads out of bounds when it walks the stack of a program whose PDB has no frame
        # data, so a panic's backtrace can crash. A double panic takes one whatever RUST_BACKTRACE says.
        disabled+=,dbghelp
    else
        export WINEARCH=win64 WINELOADER=/usr/lib/wine/wine64
    fi
    export WINEPREFIX=$prefix/wine-$WINEARCH WINESERVER=/usr/lib/wine/wineserver64
    export WINEPATH=$runtime/bin WINEDEBUG=${WINEDEBUG:--all,err+module,err+virtual}
    export WINEDLLOVERRIDES=$disabled=d
}
