//! RTTI works however the C++ runtime is linked, and a program without C++ needs none.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod identity;
mod loading;
mod package;
mod shadows;
mod standard;

use package::{MINGW, Package};
use vtable_test_support::{HOST, ROOT, aborts, fails, run};

/// How the program gets its C++ half.
enum Cpp {
    None,
    WithRuntime(&'static str),
    InLibrary,
}

/// Builds and runs the program, and says whether it imports libstdc++.
fn imports_runtime(name: &'static str, target: &'static str, cpp: Cpp) -> bool {
    let package = Package::new(name, target);
    let libraries = match cpp {
        Cpp::None => vec![],
        Cpp::WithRuntime(runtime) => {
            package.archive(package.gcc(), "program/cast.cpp");
            vec!["static=cpp", runtime]
        }
        Cpp::InLibrary => {
            let source = format!("{ROOT}/tests/linking/program/cast.cpp");
            run(package.gcc().args([&source, "-shared", "-o", "cast.dll"]));
            vec!["cast"]
        }
    };
    assert_eq!(run(&mut package.cargo_run("program/main.rs", &libraries)), "3");
    package.imports("libstdc++")
}

#[test]
fn inheriting_from_a_table_that_nothing_defines_is_a_link_error() {
    let mut cargo = Package::new("missing", HOST).cargo_run("program/missing.rs", &[]);
    let errors = fails(&mut cargo);
    assert!(errors.contains("linking with") && errors.contains("vtable for Hidden"), "{errors}");
}

#[test]
fn a_library_without_rtti_runs_a_subclass_and_never_sees_its_panic() {
    let package = Package::new("bare", HOST);
    let mut compiler = package.gcc();
    compiler.arg("-fno-rtti");
    package.archive(compiler, "program/bare.cpp");
    let mut cargo = package.cargo_run("program/bare.rs", &["static=cpp", "stdc++"]);
    assert_eq!(run(&mut cargo), "102");

    let (printed, errors) = aborts(cargo.args(["--", "panic"]));
    assert_eq!(printed, "");
    assert!(errors.contains("too many") && errors.contains("panic in Doubler::item"), "{errors}");
}

const SHARED: Cpp = Cpp::WithRuntime("stdc++");
const STATIC: Cpp = Cpp::WithRuntime("static:-bundle=stdc++");

#[test]
fn linux_with_a_shared_runtime() {
    assert!(imports_runtime("linux_shared", HOST, SHARED));
}

#[test]
fn linux_with_a_static_runtime() {
    assert!(!imports_runtime("linux_static", HOST, STATIC));
}

#[test]
fn mingw_without_cpp() {
    assert!(!imports_runtime("mingw_alone", MINGW, Cpp::None));
}

#[test]
fn mingw_with_the_runtime_dll() {
    assert!(imports_runtime("mingw_shared", MINGW, SHARED));
}

#[test]
fn mingw_with_a_static_runtime() {
    assert!(!imports_runtime("mingw_static", MINGW, STATIC));
}

#[test]
fn mingw_where_only_a_cpp_dll_imports_the_runtime() {
    assert!(!imports_runtime("mingw_library", MINGW, Cpp::InLibrary));
}
