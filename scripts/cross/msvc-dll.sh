#!/usr/bin/env bash
# Usage: msvc-dll.sh SOURCE DLL [COMPILER-FLAG...]
# Builds one C++ file into a DLL and its import library for x86_64-pc-windows-msvc.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=targets.sh
. "$here/targets.sh"

(($# >= 2)) || die "usage: msvc-dll.sh SOURCE DLL [COMPILER-FLAG...]"
select_target x86_64-pc-windows-msvc
[[ -e $runtime/.done ]] || die "$target is not set up; run: $here/setup.sh $target"

"$llvm/clang-cl" "${cl_flags[@]}" -c -O2 -MD -EHs -std:c++17 "${@:3}" "-Fo$2.obj" -- "$1"
"$llvm/lld-link" -dll "-libpath:$runtime/lib" "-out:$2" "$2.obj" kernel32.lib
