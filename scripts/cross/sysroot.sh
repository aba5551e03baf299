# shellcheck shell=bash disable=SC2154
# The part of setup.sh that provides a target's Rust standard library.

fetch_rust_source() {
    micromamba create -qy -r "$work/mamba" -p "$work/env" --override-channels -c conda-forge \
        "rust-src=$rust_version" >/dev/null ||
        die "neither rustup nor conda-forge supplied Rust $rust_version's library for $target"
    cp -R env/lib/rustlib/src/rust/library "$1"
    # The shared-library form of std is not needed.
    sed -i 's/^crate-type = .*/crate-type = ["rlib"]/' "$1/library/std/Cargo.toml"
}

# link_from_toolchain SYSROOT TRIPLE
link_from_toolchain() {
    mkdir -p "$1/lib/rustlib"
    ln -s "$toolchain/lib/rustlib/$2" "$1/lib/rustlib/"
}

link_sysroot() {
    # rustc looks in the sysroot for its own tools, such as rust-objcopy.
    link_from_toolchain "$1" "$host"
    link_from_toolchain "$1" "$target"
}

# Compiles the standard library into a sysroot, so that projects build with plain stable Rust.
compile_sysroot() {
    local lib=$1/lib/rustlib/$target/lib object
    local clean=(env -u CARGO_ENCODED_RUSTFLAGS -u CARGO_BUILD_BUILD_DIR RUSTC_BOOTSTRAP=1
        RUSTFLAGS='-Zforce-unstable-if-unmarked -Cembed-bitcode=yes --cap-lints=allow')
    local crate=(--manifest-path "$rust_source/library/sysroot/Cargo.toml" --features backtrace)
    if is_compile_only; then crate=(--manifest-path "$rust_source/library/alloc/Cargo.toml"); fi

    "${clean[@]}" cargo build --quiet --release --locked "${crate[@]}" --target "$target" \
        --target-dir "$work"
    mkdir -p "$lib"
    cp "$target"/release/deps/*.rlib "$lib"
    link_from_toolchain "$1" "$host"
    [[ $target == *-windows-gnu ]] || return 0
    for object in rsbegin rsend; do
        "${clean[@]}" rustc --target "$target" --emit=obj --cap-lints=allow -o "$lib/$object.o" \
            "$rust_source/library/rtstartup/$object.rs"
    done
}

# Uses the toolchain's own library if it is there or rustup can add it; otherwise compiles one.
set_up_sysroot() {
    local key rust_source=$prefix/rust-src-$rust_version rustup_said='rustup is missing'
    key="$(rustc -V) $toolchain"
    ! is_built "$sysroot" "$key" || [[ ! -d $sysroot/lib/rustlib/$target/lib ]] || return 0
    rm -f "$sysroot/.done"

    if [[ -d $toolchain/lib/rustlib/$target/lib ]] || { have rustup &&
        rustup_said=$(rustup target add --toolchain "${toolchain##*/}" "$target" 2>&1); }; then
        build "$sysroot" "$key" link_sysroot
    elif is_built "$rust_source" 1 || have micromamba; then
        build "$rust_source" 1 fetch_rust_source
        build "$sysroot" "$key" compile_sysroot
    else
        say "$rustup_said"
        die "no Rust library for $target: run 'rustup target add $target'," \
            "or install micromamba to have it compiled from conda-forge's rust-src"
    fi
}
