//! Libraries that are loaded at run time, each with its own copy of the classes and its own idea of
//! a runtime. `loader/main.rs` makes the checks, and prints what it could check of each library.

use crate::package::{MINGW, MSVC, Package};
use std::process::Command;
use vtable_test_support::{HOST, ROOT, run};

fn source() -> String {
    format!("{ROOT}/tests/linking/loader/library.cpp")
}

/// Builds a shared library, and returns its path.
fn library(mut compiler: Command, file: &str, flags: &[&str]) -> String {
    run(compiler.args(["-std=c++17", "-shared", "-fPIC", &source(), "-o", file]).args(flags));
    format!("./{file}")
}

fn clang(package: &Package) -> Command {
    let mut clang = package.command("clang++-19");
    clang.arg("-stdlib=libc++");
    clang
}

#[track_caller]
fn load(package: &Package, linked: &[&str], libraries: &[String]) -> String {
    run(package.cargo_run("loader/main.rs", linked).arg("--").args(libraries))
}

const PRIVATE_RUNTIME: [&str; 2] = ["-static-libstdc++", "-Wl,--exclude-libs,ALL"];
/// Takes `loader/operators.cpp` although nothing refers to it.
const OPERATORS: &str = "static:+whole-archive=cpp";

#[test]
fn linux_starts_without_a_runtime_and_loads_each() {
    let package = Package::new("loader_alone", HOST);
    let libraries = [
        library(package.gcc(), "gcc.so", &[]),
        library(package.gcc(), "gcc_private.so", &PRIVATE_RUNTIME),
        library(package.gcc(), "gcc_bare.so", &["-fno-rtti"]),
        library(clang(&package), "clang.so", &[]),
        library(clang(&package), "clang_private.so", &PRIVATE_RUNTIME),
    ];
    assert_eq!(load(&package, &[], &libraries), "rtti rtti bare rtti rtti ");
    assert!(!package.imports("c++"));
}

#[test]
fn linux_has_libstdcxx_and_operators_of_its_own() {
    let package = Package::new("loader_gcc", HOST);
    package.archive(package.gcc(), "loader/operators.cpp");
    let libraries = ["one.so", "two.so"].map(|file| library(package.gcc(), file, &[]));
    assert_eq!(load(&package, &[OPERATORS, "stdc++"], &libraries), "rtti rtti ");
    assert!(package.imports("libstdc++"));
}

#[test]
fn linux_has_libcxx_and_exports_no_type_names() {
    let package = Package::new("loader_clang", HOST);
    package.archive(clang(&package), "loader/operators.cpp");
    let libraries = ["one.so", "two.so"].map(|file| library(clang(&package), file, &[]));
    assert_eq!(load(&package, &[OPERATORS, "c++"], &libraries), "rtti rtti ");
    assert!(package.imports("libc++"));
}

#[test]
fn mingw_links_one_dll_and_loads_the_runtime_with_another() {
    let package = Package::new("loader_mingw", MINGW);
    let libraries = [
        library(package.gcc(), "private.dll", &["-static"]),
        library(package.gcc(), "shared.dll", &[]),
    ];
    assert_eq!(load(&package, &["private"], &libraries), "imported rtti rtti ");
}

#[test]
fn msvc_links_one_dll_and_loads_another_without_rtti() {
    let package = Package::new("loader_msvc", MSVC);
    let libraries = [("full.dll", "-GR"), ("bare.dll", "-GR-")].map(|(file, flag)| {
        let mut builder = package.command(format!("{ROOT}/scripts/cross/msvc-dll.sh"));
        run(builder.args([&source(), file, flag]));
        format!("./{file}")
    });
    assert_eq!(load(&package, &["full"], &libraries), "imported rtti bare ");
}

#[test]
fn a_cast_forgets_a_library_that_another_has_replaced() {
    let package = Package::new("reloaded", HOST);
    let source = format!("{ROOT}/tests/linking/program/reloaded.cpp");
    let builds = [("./near.so", "Side", "Else"), ("./away.so", "Else", "Side")];
    let libraries = builds.map(|(file, second, third)| {
        let bases = [format!("-DSECOND={second}"), format!("-DTHIRD={third}")];
        run(package.gcc().args(["-shared", "-fPIC", &source, "-o", file]).args(bases));
        file
    });
    let mut cargo = package.cargo_run("program/reloaded.rs", &["stdc++"]);
    assert_eq!(run(cargo.arg("--").args(libraries).args(libraries)), "8 16 8 16 ");
}
