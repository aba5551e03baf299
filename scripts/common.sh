# shellcheck shell=bash disable=SC2034
# Definitions that all the scripts share.

published_crates=(vtable-abi vtable-macros vtable-rt vtable-import cargo-vtable)
# What the tests and benchmarks need on the host. scripts/cross/setup.sh has the rest.
host_packages=(g++ clang-19 libc++-19-dev libc++abi-19-dev libclang-19-dev llvm-19
    cmake git make time valgrind
    libbox2d-dev libleveldb-dev libsnappy-dev libtinyxml2-dev libxerces-c-dev)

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
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        [[ $(dpkg-query -Wf '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
            is_one_of "$package" "${missing[@]}" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    have apt-get || die "this script needs Debian's apt-get, to install: ${missing[*]}"
    if ((EUID != 0)); then
        have sudo || die "sudo is missing; as root, install: ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    say "installing ${missing[*]}"
    [[ ${missing[*]} != *:i386* ]] || "${as_root[@]}" dpkg --add-architecture i386
    # One unreachable source need not stop the installation, which reports what it cannot find.
    "${as_root[@]}" apt-get -qq update || say "some package lists were not updated"
    "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends \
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
    # An explicit target keeps these builds apart from g++'s, and shares that of the macros.
    # valgrind 3.19 cannot read clang's DWARF 5.
    CXX=clang++-19 CXXSTDLIB=c++ CXXFLAGS="-stdlib=libc++ -gdwarf-4 ${CXXFLAGS-}" \
        CARGO_BUILD_TARGET=$host "$@"
}

{ have cargo && have rustc; } || die "cargo and rustc are missing; install Rust with rustup"
host=$(rustc -vV | sed -n 's/^host: //p')
