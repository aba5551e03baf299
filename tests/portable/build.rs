//! Compiles the C++ halves of these tests for the target.

use std::{env, fs, io, path::PathBuf, process::Command};

/// Each folder becomes an archive, from which a program takes only the files that it uses.
const FOLDERS: [&str; 3] = ["../../examples/cpp", "interop/cpp", "lessons/cpp"];

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(libcxx)\ncargo::rerun-if-env-changed=CXXSTDLIB");
    if env::var("CXXSTDLIB").is_ok_and(|library| library == "c++") {
        println!("cargo::rustc-cfg=libcxx");
    }
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        let mut sources: Vec<PathBuf> =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
        sources.sort();
        let mut build = cc::Build::new();
        // g++ remarks on releases long past that passed some structs differently.
        build.cpp(true).std("c++17").flag_if_supported("-Wno-psabi");
        build.files(sources).compile(&folder.replace(['.', '/'], ""));
    }
    build_msvc_dll()
}

/// Builds the library that the `mixed` test loads, if `scripts/cross/run.sh` has named a tool for it.
fn build_msvc_dll() -> io::Result<()> {
    const SOURCE: &str = "mixed/sdk.cpp";
    println!("cargo::rerun-if-env-changed=MSVC_DLL_BUILDER");
    let Ok(builder) = env::var("MSVC_DLL_BUILDER") else { return Ok(()) };
    let dll = format!("{}/sdk.dll", env::var("OUT_DIR").map_err(io::Error::other)?);
    println!("cargo::rerun-if-changed={SOURCE}\ncargo::rerun-if-changed={builder}");
    println!("cargo::rustc-env=MSVC_SDK_DLL={dll}");
    if !Command::new(&builder).args([SOURCE, &dll]).status()?.success() {
        return Err(io::Error::other(format!("{builder} could not build {SOURCE}")));
    }
    Ok(())
}
