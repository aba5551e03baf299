//! `cargo vtable inspect` against binaries that these tests compile, and against Debian's.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod builds;
mod compare;
mod damage;
mod libraries;
mod oracle;
mod outputs;
mod own_classes;
mod rust;
mod tables;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

const LLVM: &str = "/usr/lib/llvm-19/bin";

fn llvm(tool: &str) -> Command {
    Command::new(Path::new(LLVM).join(tool))
}

fn inspect(binary: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-vtable"));
    command.args(["vtable", "inspect"]).arg(binary);
    command
}

fn start(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"))
}

/// The standard output of a command that must succeed.
fn run(command: &mut Command) -> String {
    let output = start(command);
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The message of a command that must fail cleanly.
fn refusal(command: &mut Command) -> String {
    let output = start(command);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{command:?}: {message}");
    assert!(output.stdout.is_empty() && message.starts_with("error: "), "{message}");
    message
}

fn json(command: &mut Command) -> Value {
    serde_json::from_str(&run(command.args(["--format", "json"]))).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn class<'v>(document: &'v Value, name: &str) -> &'v Value {
    let found = list(&document["classes"]).iter().find(|class| class["name"] == name);
    found.unwrap_or_else(|| panic!("no class {name}"))
}

/// Every table of a class, construction tables included.
fn all_tables(class: &Value) -> impl Iterator<Item = &Value> {
    let construction =
        list(&class["construction_tables"]).iter().flat_map(|it| list(&it["tables"]));
    list(&class["tables"]).iter().chain(construction)
}
