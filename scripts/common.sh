# shellcheck shell=bash
# Definitions that all the scripts share.

say() { echo "${0##*/}: $*" >&2; }

die() {
    say "$@"
    exit 2
}

have() { command -v "$1" >/dev/null; }

# is_one_of WORD CANDIDATE...
is_one_of() {
    local candidate
    for candidate in "${@:2}"; do
        [[ $1 != "$candidate" ]] || return 0
    done
    return 1
}

# Prints a command, then runs it.
run() {
    echo "+ $*" >&2
    "$@"
}

# Installs those of the given Debian packages that are missing.
install_packages() {
    local package missing=() root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        [[ $(dpkg-query -Wf '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
            is_one_of "$package" "${missing[@]}" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    have apt-get || die "this script needs Debian's apt-get, to install: ${missing[*]}"
    if ((EUID != 0)); then
        have sudo || die "sudo is missing; as root, install: ${missing[*]}"
        root=(sudo "${root[@]}")
    fi
    say "installing ${missing[*]}"
    [[ ${missing[*]} != *:i386* ]] || "${root[@]}" dpkg --add-architecture i386
    # One unreachable source need not stop the installation, which reports what it cannot find.
    "${root[@]}" apt-get -qq update || say "some package lists were not updated"
    "${root[@]}" apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends \
        "${missing[@]}" >/dev/null || die "could not install: ${missing[*]}"
}

with_gcc() (
    # A changed variable makes the cc crate compile anew, so leave CXX unset where that means g++:
    # a plain `cargo build` then shares this build.
    unset CXX CXXSTDLIB
    [[ $(command -v c++) -ef $(command -v g++) ]] || export CXX=g++
    "$@"
)

with_clang() {
    # valgrind 3.19 cannot read clang's DWARF 5.
    CXX=clang++-19 CXXSTDLIB=c++ CXXFLAGS="-stdlib=libc++ -gdwarf-4 ${CXXFLAGS-}" \
        CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/clang "$@"
}

{ have cargo && have rustc; } || die "cargo and rustc are missing; install Rust with rustup"
