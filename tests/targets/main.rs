//! What a target cannot pass or lay out is a compile error there, and only there.
//!
//! In `cases`, `//~ TARGET | TOKEN | TEXT` expects an error that starts at that token of its
//! line and contains that text. `*` is every target.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::{fs, path::Path, process::Command};
use vtable_test_support::{ROOT, cargo, write_workspace};

const TARGETS: [&str; 8] = [
    "x86_64-pc-windows-msvc",
    "i686-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-pc-windows-gnu",
    "aarch64-unknown-linux-gnu",
    "i686-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
];

fn errors_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    String::from_utf8(output.stderr).unwrap()
}

/// Runs `cargo check` for a target on a crate whose only file is `source`.
fn check(source: &Path, target: &str) -> String {
    let name = source.file_stem().unwrap().to_str().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("targets").join(name);
    let manifest = format!(
        "package = {{ name = {name:?}, edition = '2024' }}
         lib.path = {source:?}
         dependencies.vtable-rt = {{ path = '{ROOT}/vtable-rt', default-features = false }}"
    );
    write_workspace(&folder, &manifest);
    let options = ["--offline", "--message-format=short", "--color=never"];
    errors_of(cargo(target).arg("check").args(options).current_dir(folder))
}

/// The `line:column` and text of each error that the source expects on a target.
fn expected_errors<'a>(source: &'a str, target: &str) -> Vec<(String, &'a str)> {
    let mut expected = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let mut parts = line.split("//~");
        let code = parts.next().unwrap();
        for marker in parts {
            let [on, token, text] = marker.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
                panic!("line {number} has a malformed marker");
            };
            assert!(on == "*" || TARGETS.contains(&on), "line {number} names an unknown target");
            if on == "*" || on == target {
                expected.push((format!("{number}:{}", code.find(token).unwrap() + 1), text));
            }
        }
    }
    expected
}

fn assert_errors_on_every_target(file: &str) {
    let path = Path::new(ROOT).join("tests/targets/cases").join(file);
    let source = fs::read_to_string(&path).unwrap();
    for target in TARGETS {
        let (output, expected) = (check(&path, target), expected_errors(&source, target));
        let errors: Vec<_> = (output.lines())
            .filter_map(|line| line.split_once(&format!("{file}:"))?.1.split_once(": error"))
            .collect();
        assert_eq!(errors.len(), expected.len(), "the number of errors on {target}:\n{output}");
        for (place, text) in &expected {
            let is_found = errors.iter().any(|(at, error)| at == place && error.contains(text));
            assert!(is_found, "no error at {place} says `{text}` on {target}:\n{output}");
        }
        assert_eq!(output.contains("Finished"), expected.is_empty(), "on {target}:\n{output}");
    }
}

#[test]
fn an_argument_is_refused_only_where_it_would_be_passed_wrongly() {
    assert_errors_on_every_target("arguments.rs");
}

#[test]
fn a_type_with_a_destructor_or_without_a_size_is_refused_everywhere() {
    assert_errors_on_every_target("types.rs");
}

#[test]
fn an_object_is_refused_only_where_it_cannot_be_built_in_place() {
    assert_errors_on_every_target("objects.rs");
}

#[test]
fn a_primary_base_is_refused_where_cpp_may_choose_another() {
    assert_errors_on_every_target("primary_bases.rs");
}

#[test]
fn a_covariant_slot_is_refused_where_clang_would_misnumber_it() {
    assert_errors_on_every_target("covariant_slots.rs");
}

/// No standard library is installed for these targets, so this expands the one module that tells
/// targets apart, without `core`.
#[test]
fn an_unknown_abi_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let source = format!(
        "#![feature(no_core, rustc_attrs)] #![no_core]
         #[rustc_builtin_macro] macro_rules! compile_error {{ () => {{}} }}
         #[rustc_builtin_macro] macro_rules! cfg {{ () => {{}} }}
         #[path = {:?}] mod target;",
        Path::new(ROOT).join("vtable-rt/src/target.rs"),
    );
    fs::write(folder.path().join("lib.rs"), source).unwrap();
    let is_refused = |target: &str| {
        let mut rustc = Command::new("rustc");
        rustc.args([
            "--edition=2024",
            "--crate-type=lib",
            "-Zunpretty=expanded",
            "--target",
            target,
        ]);
        errors_of(rustc.arg(folder.path().join("lib.rs")).env("RUSTC_BOOTSTRAP", "1"))
            .contains("error: vtable does not know this target's C++ ABI; build for")
    };
    for unknown in [
        "armv7-unknown-linux-gnueabihf",
        "i686-pc-windows-gnu",
        "wasm32-unknown-unknown",
        "x86_64-unknown-linux-gnux32",
    ] {
        assert!(is_refused(unknown), "{unknown} is accepted");
    }
    assert_eq!(TARGETS.into_iter().find(|known| is_refused(known)), None);
}
