//! `cargo vtable import`, as a user runs it. `tests/imported` runs what it writes.

mod check;
mod inputs;
mod libraries;
mod members;
mod output;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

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
        succeeds(&mut self.tool(arguments))
    }

    #[track_caller]
    fn refusal(&self, arguments: &str) -> String {
        fails(&mut self.tool(arguments))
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
}

fn runtime() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        succeeds(
            Command::new(env!("CARGO"))
                .args(["build", "-p", "vtable-rt", "--target-dir"])
                .arg(builds),
        );
        builds.join("debug/libvtable_rt.rlib")
    })
}

/// Its standard output.
#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(output.status.success(), "{command:?}: {out}{errors}");
    out
}

/// Its standard error.
#[track_caller]
fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(
        (output.status.code(), &*output.stdout),
        (Some(1), &b""[..]),
        "{command:?}: {errors}"
    );
    errors
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
