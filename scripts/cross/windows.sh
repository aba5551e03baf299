# shellcheck shell=bash disable=SC2154
# The part of setup.sh that prepares Wine, and a C++ runtime in place of Microsoft's.

wine_prefix() {
    local file original
    "$WINELOADER" wineboot --init </dev/null >wineboot.log 2>&1 9>&- ||
        die "wineboot failed: $(cat wineboot.log)"
    "$WINESERVER" -w
    # Replace about 1 GB of copied DLLs by links, and keep Wine from ever writing through them.
    echo disable >"$1/.update-timestamp"
    find "$1/drive_c/windows" -type f -size +100k | while read -r file; do
        for original in /usr/lib/*/wine/*-windows/"${file##*/}"; do
            if cmp -s "$file" "$original"; then ln -sf "$original" "$file"; fi
        done
    done
}

# import_library DLL PATTERN: writes DLL.lib for those exports of Wine's DLL that match PATTERN.
import_library() {
    {
        echo EXPORTS
        "$llvm/llvm-readobj" --coff-exports "$wine_dlls/$1.dll" | sed -n 's/^ *Name: //p' |
            grep -Ex "$2"
    } >"$1.def"
    # The one stdcall function among them.
    [[ $target != i686-* ]] || sed -i 's/^_CxxThrowException$/&@8/' "$1.def"
    "$llvm/llvm-dlltool" -k -m "$machine" -D "$1.dll" -d "$1.def" -l "$1.lib"
}

# Fills bin/ with the DLLs that programs need; for MSVC also include/ and lib/.
windows_runtime() {
    local mingw=/usr/${target%%-*}-w64-mingw32/lib name
    local machine=i386:x86-64 wine_dlls=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows
    [[ $target != i686-* ]] || machine=i386 wine_dlls=/usr/lib/i386-linux-gnu/wine/i386-windows
    local compile=("$llvm/clang-cl" "${cl_flags[@]}" -c -O2 -Zl -EHs)

    mkdir "$1/bin"
    install "$here/win/wine.sh" "$1/bin"
    "${compile[@]}" -- "$here/win/bcryptprimitives.c"
    "$llvm/lld-link" -dll -entry:DllMain -noimplib -safeseh:no -export:ProcessPrng \
        "-out:$1/bin/bcryptprimitives.dll" bcryptprimitives.obj "$mingw"/lib{advapi32,kernel32}.a
    rm bcryptprimitives.obj
    if [[ $target == *-gnu ]]; then
        ln -s /usr/lib/gcc/x86_64-w64-mingw32/*-posix/lib{stdc++-6,gcc_s_seh-1}.dll \
            "$mingw/libwinpthread-1.dll" "$1/bin"
        return
    fi

    mkdir "$1/include" "$1/lib"
    install -m 644 "$here"/win/include/* "$1/include"
    # The Windows API comes from mingw-w64's import libraries.
    for name in advapi32 bcrypt dbghelp kernel32 ntdll ole32 oleaut32 shell32 synchronization \
        user32 userenv uuid ws2_32; do
        ln -s "$mingw/lib$name.a" "$1/lib/$name.lib"
    done
    # The C and C++ runtime is win/crt, Wine's ucrtbase and the compiler intrinsics in its ntdll.
    "${compile[@]}" -- "$here"/win/crt/*.c
    "${compile[@]}" -std:c++17 -- "$here"/win/crt/*.cpp
    import_library ucrtbase '\w+'
    import_library ntdll '_?_chkstk|_alloca_probe|_au?ll(div|dvrm|mul|rem|shl|shr)'
    "$llvm/llvm-lib" "-out:$1/lib/msvcrt.lib" ./*.obj ucrtbase.lib ntdll.lib
    for name in libcmt oldnames legacy_stdio_definitions; do
        ln -s msvcrt.lib "$1/lib/$name.lib"
    done
}

# Sums up what the runtime is made from: recipe, flags, sources and package versions. The place of
# the checkout and the comments in these scripts play no part.
runtime_key() (
    cd "$here/win" || exit
    local sources=(bcryptprimitives.c wine.sh) needed
    [[ $target != *-msvc ]] || sources+=(crt/* include/*)
    read -ra needed <<<"$(packages)"
    {
        declare -f import_library windows_runtime
        echo "$llvm" "${cl_flags[@]}"
        cksum "${sources[@]}" | LC_ALL=C sort
        dpkg-query -W "${needed[@]}"
    } | cksum | cut -d' ' -f1
)

set_up_windows() {
    local key
    key=$(runtime_key)
    build "$WINEPREFIX" 1 wine_prefix
    build "$runtime" "$key" windows_runtime
}
