//! Builds a test program as a package of its own, so that each has its own libraries.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use vtable_test_support::{HOST, ROOT, cargo, run, target_folder, write_workspace};

pub const MINGW: &str = "x86_64-pc-windows-gnu";
pub const MSVC: &str = "x86_64-pc-windows-msvc";

pub fn sources_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("linking")
}

pub struct Package {
    name: &'static str,
    target: &'static str,
    folder: PathBuf,
    edition: &'static str,
}

impl Package {
    pub fn new(name: &'static str, target: &'static str) -> Self {
        let folder = sources_folder().join(name);
        fs::create_dir_all(&folder).unwrap();
        Self { name, target, folder, edition: "2024" }
    }

    pub fn with_edition(self, edition: &'static str) -> Self {
        Self { edition, ..self }
    }

    /// A command that runs in the package's folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder);
        command
    }

    pub fn gcc(&self) -> Command {
        self.command(if self.target == MINGW { "x86_64-w64-mingw32-g++-posix" } else { "g++" })
    }

    /// Compiles `source`, a file of this test, to `libcpp.a`.
    pub fn archive(&self, mut compiler: Command, source: &str) {
        run(compiler
            .arg(format!("{ROOT}/tests/linking/{source}"))
            .args(["-c", "-fPIC", "-o", "cpp.o"]));
        run(self.command("ar").args(["rcs", "libcpp.a", "cpp.o"]));
    }

    /// `cargo run` for `main`, a file of this test. It has the feature `cpp` if it has `libraries`.
    pub fn cargo_run(&self, main: &str, libraries: &[&str]) -> Command {
        let Self { name, target, folder, edition } = self;
        let links: String =
            libraries.iter().map(|it| format!("cargo::rustc-link-lib={it}\n")).collect();
        let directives = format!("{links}cargo::rustc-link-search={}", folder.display());
        let features = if libraries.is_empty() { "" } else { "'cpp'" };
        let manifest = format!(
            "package = {{ name = '{name}', edition = '{edition}' }}
             bin = [{{ name = '{name}', path = '{ROOT}/tests/linking/{main}' }}]
             dependencies.vtable-rt.path = '{ROOT}/vtable-rt'
             features = {{ cpp = [], default = [{features}] }}"
        );
        write_workspace(folder, &manifest);
        fs::write(folder.join("build.rs"), format!("fn main() {{ println!({directives:?}) }}"))
            .unwrap();

        let mut cargo = cargo(target);
        cargo.args(["run", "--offline", "--target", target]).current_dir(folder);
        cargo
    }

    /// Where the program is, once built.
    pub fn program(&self) -> PathBuf {
        let suffix = if self.target == HOST { "" } else { ".exe" };
        target_folder().join(format!("{}/debug/{}{suffix}", self.target, self.name))
    }

    /// Whether the program names this shared library.
    pub fn imports(&self, library: &str) -> bool {
        run(Command::new("objdump").arg("-p").arg(self.program())).contains(library)
    }
}
