//! `cargo vtable header`, and C++ programs that link Rust's classes through what it writes.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use vtable_test_support::{ROOT, aborts, run, target_folder, write_workspace};

use support::refusal;

const TOOL: &str = env!("CARGO_BIN_EXE_cargo-vtable");
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/header");
const STRICT: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

/// A command that finds the tool, and shares the workspace's builds.
fn command(program: &str, folder: &Path) -> Command {
    let path = env::var_os("PATH").unwrap();
    let path = Path::new(TOOL).parent().map(Into::into).into_iter().chain(env::split_paths(&path));
    let mut command = Command::new(program);
    command.current_dir(folder).env("PATH", env::join_paths(path).unwrap());
    command.env("CARGO_TARGET_DIR", target_folder());
    command
}

/// Writes `shapes.h` to a new folder and builds the libraries. Returns that folder and theirs.
fn prepare(target: Option<&str>) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let cargo = |arguments: &[&str]| {
        let cross = format!("{ROOT}/scripts/cross/run.sh");
        let mut cargo = command(if target.is_some() { &cross } else { "cargo" }, folder.path());
        cargo.args(target).args(arguments).args(target.map(|it| format!("--target={it}")));
        run(cargo.arg(format!("--manifest-path={HERE}/shapes/Cargo.toml")));
    };
    cargo(&["vtable", "header", "-o", "shapes.h"]);
    cargo(&["build", "--lib"]);
    (folder, target_folder().join(target.unwrap_or_default()).join("debug"))
}

fn check_linux(compiler: &str, flags: &[&str]) {
    let (folder, libraries) = prepare(None);
    let folder = folder.path();
    let compile = |arguments: &[&str]| {
        run(command(compiler, folder).args(flags).args(STRICT).args(arguments));
    };
    for copy in ["libshapes.so", "other.so"] {
        fs::copy(libraries.join("libshapes.so"), folder.join(copy)).unwrap();
    }
    let (host, archive) = (format!("{HERE}/host.cpp"), libraries.join("libshapes.a"));
    compile(&["-std=c++17", "-O2", "-I.", "-c", &host, "-o", "host.o"]);
    compile(&["host.o", archive.to_str().unwrap(), "-o", "static"]);
    compile(&["host.o", "./libshapes.so", "-o", "shared"]);
    compile(&["-std=c++17", "-I.", "-fPIC", "-shared", &host, "./libshapes.so", "-o", "host.so"]);
    compile(&[&format!("{HERE}/loader.cpp"), "-o", "loader"]);
    for program in ["static", "shared", "loader"] {
        let program = || command(folder.join(program).to_str().unwrap(), folder);
        assert_eq!(run(program().arg("./other.so")), "done\n");
        for (place, name) in [("method", "geo::Shape::fail"), ("constructor", "geo::Square::new")] {
            let (printed, errors) = aborts(program().arg(place));
            assert!(
                errors.contains(&format!("panic in {name},")) && printed.is_empty(),
                "{errors}"
            );
        }
    }
}

#[test]
fn gcc_links_an_archive_and_links_and_loads_a_shared_library() {
    check_linux("g++", &[]);
}

#[test]
fn clang_and_libcxx_do_too() {
    check_linux("clang++-19", &["-stdlib=libc++", "-Wno-unused-command-line-argument"]);
}

fn check_windows(target: &str) {
    let (folder, libraries) = prepare(Some(target));
    let (folder, dll) = (folder.path(), libraries.join("shapes.dll"));
    if target.ends_with("msvc") {
        fs::write(folder.join("only.cpp"), "#include \"shapes.h\"\n").unwrap();
        let mut clang = command("clang++-19", folder);
        clang.args(["--driver-mode=cl", "-Zs", "-std:c++17", &format!("--target={target}")]);
        run(clang.args(STRICT).args(["-Xclang", "-ffreestanding", "only.cpp"]));
    }
    fs::copy(&dll, folder.join("other.dll")).unwrap();
    let mut program = command(&format!("{ROOT}/scripts/cross/run-cpp.sh"), folder);
    program.args([target, &format!("{HERE}/host.cpp")]).arg(dll).arg("other.dll");
    assert_eq!(run(&mut program).trim_end(), "done");
}

#[test]
fn clang_cl_links_a_dll() {
    check_windows("x86_64-pc-windows-msvc");
}

#[test]
fn clang_cl_links_a_32_bit_dll() {
    check_windows("i686-pc-windows-msvc");
}

#[test]
fn mingw_links_a_dll() {
    check_windows("x86_64-pc-windows-gnu");
}

#[test]
fn importing_the_header_gives_the_same_layouts() {
    let (folder, _) = prepare(None);
    let folder = folder.path();
    run(command(TOOL, folder).args([
        "import",
        "shapes.h",
        "--class",
        "geo::*",
        "-o",
        "imported.rs",
    ]));
    fs::copy(format!("{HERE}/round_trip.rs"), folder.join("main.rs")).unwrap();
    fs::copy(format!("{HERE}/shapes/src/lib.rs"), folder.join("original.rs")).unwrap();
    let manifest = format!(
        "package = {{ name = 'round-trip', edition = '2024' }}
         bin = [{{ name = 'round-trip', path = 'main.rs' }}]
         dependencies.vtable-rt.path = '{ROOT}/vtable-rt'"
    );
    write_workspace(folder, &manifest);
    run(command("cargo", folder).args(["run", "--offline"]));
}

#[test]
fn comments_stay_text() {
    let header = fs::read_to_string(prepare(None).0.path().join("shapes.h")).unwrap();
    let point = "/// Ends in a backslash \\ .\n/// or a trigraph ??/ .\n\
                 /// and has */ and \"quotes\" and a tab.\nstruct Point {";
    assert!(header.contains(point), "{header}");
    assert!(header.contains("    /// In square units.\n    virtual double area() const = 0;"));
}

#[test]
fn a_program_can_use_cpp_bases_and_standard_types() {
    let folder = tempfile::tempdir().unwrap();
    let mut tool = command(TOOL, ROOT.as_ref());
    let header =
        run(tool.args(["header", "-p", "shapes", "--bin", "logger", "--include", "sink.h"]));
    let subclass = "#include \"logger.h\"\nstruct Mine : Logger {
        std::string write(std::string_view, const std::unique_ptr<Sink>&) override;\n};";
    let sink = "struct Sink { virtual ~Sink() = default; };";
    for (name, text) in [("logger.h", &*header), ("sink.h", sink), ("mine.cpp", subclass)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    run(command("g++", folder.path()).args(STRICT).args(["-fsyntax-only", "mine.cpp"]));
}

#[test]
fn a_failure_names_its_cause_and_keeps_the_old_header() {
    let folder = tempfile::tempdir().unwrap();
    let header = folder.path().join("old.h");
    fs::write(&header, "old").unwrap();
    for (arguments, cause) in [
        (&["-p", "shapes", "--omit", "geo::Shape"][..], "name that header with `--include`"),
        (&["-p", "shapes", "--omit", "geo::Shap"], "no type has that C++ name"),
        (&["-p", "shapes", "--include", "a\"b"], "cannot include"),
        (&["-p", "shapes", "--target", "no-such-target"], "could not build"),
        (&["-p", "word-count"], "defines no class that C++ can name"),
    ] {
        let mut tool = command(TOOL, ROOT.as_ref());
        let text = refusal(tool.arg("header").args(arguments).arg("-o").arg(&header));
        assert!(text.contains(cause), "{text}");
        assert_eq!(fs::read_to_string(&header).unwrap(), "old");
    }
}

#[test]
fn the_cmake_example_runs() {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let folder = folder.path();
    let shared_builds = format!("-DCARGO_TARGET_DIR={}", target_folder().display());
    run(command("cmake", folder).args([&format!("{ROOT}/examples/cmake"), &shared_builds]));
    run(command("cmake", folder).args(["--build", "."]));
    assert_eq!(
        run(&mut Command::new(folder.join("bank"))),
        "refused, balance 100\nbooked, balance -50\nclosed after 2 payments\nclosed after 1 payments\n"
    );
}
