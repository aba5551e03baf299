#!/usr/bin/env bash
# Usage: run-cpp.sh TARGET SOURCE DLL [ARGS...]
# Builds one C++ file against a DLL that cargo built for a Windows target, and runs it under Wine.
# The current folder gets the program and a copy of the DLL, and is searched for headers.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=targets.sh
. "$here/targets.sh"

(($# >= 3)) || die "usage: run-cpp.sh TARGET SOURCE DLL [ARGS...]"
select_target "$1"
source=$2 dll=$3
shift 3
[[ -e $runtime/.done ]] || die "$target is not set up; run: $here/setup.sh $target"

cp "$dll" .
if [[ $target == *-msvc ]]; then
    "$llvm/clang-cl" "${cl_flags[@]}" -c -O1 -MD -EHs -std:c++17 -I. -Foprogram.obj -- "$source"
    "$llvm/lld-link" -safeseh:no "-libpath:$runtime/lib" -out:program.exe program.obj "$dll.lib" \
        kernel32.lib
else
    x86_64-w64-mingw32-g++-posix -O1 -std=c++17 -I. "$source" "$dll" -o program.exe
fi
exec "$runtime/bin/wine.sh" ./program.exe "$@"
