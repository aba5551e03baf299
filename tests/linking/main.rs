//! RTTI works however the C++ runtime is linked, and a program without C++ needs none.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::{fs, path::Path, process::Command};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const LINUX: &str = "x86_64-unknown-linux-gnu";
const MINGW: &str = "x86_64-pc-windows-gnu";

/// How the program gets its C++ half.
enum Cpp {
    None,
    WithRuntime(&'static str),
    InLibrary,
}

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Builds and runs the program, and says whether it imports libstdc++.
fn imports_runtime(name: &str, target: &str, cpp: Cpp) -> bool {
    let build = Path::new(env!("CARGO_TARGET_TMPDIR")).join("linking");
    let package = build.join(name);
    fs::create_dir_all(&package).unwrap();
    let mut compiler =
        Command::new(if target == MINGW { "x86_64-w64-mingw32-g++-posix" } else { "g++" });
    compiler.current_dir(&package).arg(format!("{ROOT}/tests/linking/program/cast.cpp"));
    let libraries = match cpp {
        Cpp::None => vec![],
        Cpp::WithRuntime(runtime) => {
            run(compiler.arg("-c"));
            run(Command::new("ar").current_dir(&package).args(["rcs", "libcast.a", "cast.o"]));
            vec!["static=cast", runtime]
        }
        Cpp::InLibrary => {
            run(compiler.args(["-shared", "-o", "cast.dll"]));
            vec!["cast"]
        }
    };

    let links: String =
        libraries.iter().map(|it| format!("cargo::rustc-link-lib={it}\n")).collect();
    let directives = format!("{links}cargo::rustc-link-search={}", package.display());
    let features = if libraries.is_empty() { "" } else { "'cpp'" };
    let manifest = format!(
        "package = {{ name = '{name}', edition = '2024' }}
         bin = [{{ name = '{name}', path = '{ROOT}/tests/linking/program/main.rs' }}]
         dependencies.vtable-rt.path = '{ROOT}/vtable-rt'
         features = {{ cpp = [], default = [{features}] }}
         workspace = {{}}"
    );
    fs::write(package.join("build.rs"), format!("fn main() {{ println!({directives:?}) }}"))
        .unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(format!("{ROOT}/Cargo.lock"), package.join("Cargo.lock")).unwrap();

    let (cargo, arguments, suffix) = match target {
        MINGW => (format!("{ROOT}/scripts/cross/run.sh"), vec![target, "run"], ".exe"),
        _ => (env!("CARGO").into(), vec!["run", "--target", target], ""),
    };
    let mut cargo = Command::new(cargo);
    cargo.args(arguments).arg("--offline").current_dir(&package).env("CARGO_TARGET_DIR", &build);
    let program = format!("{target}/debug/{name}{suffix}");
    assert_eq!(run(&mut cargo), "3");
    run(Command::new("objdump").arg("-p").arg(build.join(program))).contains("libstdc++")
}

const SHARED: Cpp = Cpp::WithRuntime("stdc++");
const STATIC: Cpp = Cpp::WithRuntime("static:-bundle=stdc++");

#[test]
fn linux_with_a_shared_runtime() {
    assert!(imports_runtime("linux_shared", LINUX, SHARED));
}

#[test]
fn linux_with_a_static_runtime() {
    assert!(!imports_runtime("linux_static", LINUX, STATIC));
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
