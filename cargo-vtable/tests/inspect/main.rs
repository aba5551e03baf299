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
#[path = "../support/mod.rs"]
mod support;
mod tables;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use vtable_test_support::run;

use support::refusal;

const LLVM: &str = "/usr/lib/llvm-19/bin";

fn llvm(tool: &str) -> Command {
    Command::new(Path::new(LLVM).join(tool))
}

fn inspect(binary: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-vtable"));
    command.args(["vtable", "inspect"]).arg(binary);
    command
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
