#!/usr/bin/env bash
# Usage: msvc-program.sh TARGET build SOURCE PROGRAM [COMPILER-FLAG...]
#        msvc-program.sh TARGET run PROGRAM [ARGS...]
# Builds one C++ file into an optimised program with a symbol table, or runs a program under Wine.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=targets.sh
. "$here/targets.sh"

usage='usage: msvc-program.sh TARGET build SOURCE PROGRAM [FLAG...] | TARGET run PROGRAM [ARGS...]'
(($# >= 3)) || die "$usage"
select_target "$1"
[[ -e $runtime/.done ]] || die "$target is not set up; run: $here/setup.sh $target"

[[ $2 != run ]] || exec "$runtime/bin/wine.sh" "${@:3}"
[[ $2 == build && $# -ge 4 ]] || die "$usage"
"$llvm/clang-cl" "${cl_flags[@]}" -c -O2 -MD -EHs -std:c++17 "${@:5}" "-Fo$4.obj" -- "$3"
"$llvm/lld-link" -safeseh:no -debug:symtab -opt:ref,icf "-libpath:$runtime/lib" "-out:$4" \
    "$4.obj" kernel32.lib
