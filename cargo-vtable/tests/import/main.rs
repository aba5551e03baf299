//! `cargo vtable import`, as a user runs it. `tests/imported` runs what it writes.

mod check;
mod check_classes;
mod check_values;
mod inputs;
mod libraries;
mod members;
mod output;
#[path = "../../../tests/imported/random.rs"]
mod random;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use vtable_test_support::{HOST, cargo, run, target_folder};

use support::refusal;

const PRELUDE: &str = "use std::{cell::*, ffi::*}; use vtable_rt::prelude::*;\n";

/// A folder to work in.
struct Project(tempfile::TempDir);

impl Project {
    /// With `header` as `a.h`.
    fn new(header: impl AsRef<[u8]>) -> Self {
        let project = Self(tempfile::Builder::new().prefix("with space").tempdir().unwrap());
        project.write("a.h", header);
        project
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    fn tool(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-vtable"));
        command.args(["vtable", "import"]).args(arguments.split(' '));
        command
    }

    #[track_caller]
    fn import(&self, arguments: &str) -> String {
        run(&mut self.tool(arguments))
    }

    #[track_caller]
    fn refusal(&self, arguments: &str) -> String {
        refusal(&mut self.tool(arguments))
    }

    /// `rustc` or `rustdoc` on `source`, with `vtable-rt` alone and no warning allowed.
    fn rust(&self, program: &str, edition: &str, source: &str) -> Command {
        self.write("main.rs", source);
        let mut command = self.command(program);
        command.args(["main.rs", "-Dwarnings", "--edition", edition]);
        command.arg(format!("--extern=vtable_rt={}", runtime().display()));
        command.arg(format!("-Ldependency={}", runtime().with_file_name("deps").display()));
        command
    }

    fn check(&self, source: &str) -> Command {
        let mut command = self.rust("rustc", "2024", source);
        command.args(["--crate-type=lib", "--emit=metadata"]);
        command
    }

    /// Checks `rust` against `a.h`, and compiles it with its assertions. The error is the output of
    /// the step that failed.
    fn verdict(&self, rust: &str, options: &str) -> Result<(), String> {
        let attempt = |command: &mut Command| {
            let output = command.output().unwrap();
            let errors = || String::from_utf8_lossy(&output.stderr).into_owned();
            output.status.success().then_some(()).ok_or_else(errors)
        };
        let source = format!("{PRELUDE}{rust}\ninclude!(\"checks.rs\");");
        self.write("main.rs", &source);
        attempt(&mut self.tool(format!("a.h --check main.rs -o checks.rs {options}").trim()))?;
        attempt(self.check(&source).args(["-Aunused", "-Anonstandard_style"]))
    }

    /// Holds `rust` to `header`, and again after each change: a text in the header or else in
    /// `rust`, its replacement, and the message, which is empty if the change is harmless.
    #[track_caller]
    fn notices(header: &str, rust: &str, changes: &[(&str, &str, &str)]) {
        for &(from, to, message) in [("", "", "")].iter().chain(changes) {
            assert!(header.contains(from) || rust.contains(from), "no {from:?} to replace");
            let project = Self::new(header.replacen(from, to, 1));
            let rust = if header.contains(from) { rust.into() } else { rust.replacen(from, to, 1) };
            match project.verdict(&rust, "") {
                Ok(()) => assert!(message.is_empty(), "{to:?} for {from:?} passes"),
                Err(errors) if message.is_empty() => panic!("{to:?} for {from:?} fails:\n{errors}"),
                Err(errors) => assert_has(&errors, &[message]),
            }
        }
    }
}

fn runtime() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        run(cargo(HOST).args(["build", "-p", "vtable-rt"]));
        target_folder().join("debug/libvtable_rt.rlib")
    })
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
