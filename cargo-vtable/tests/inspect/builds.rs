//! Compiles and links the C++ in `cpp` with each toolchain.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{LLVM, llvm, run};

#[derive(Clone, Copy, Debug)]
pub struct Toolchain {
    pub compiler: &'static str,
    /// The target, as clang calls it.
    pub triple: &'static str,
}

pub const GCC: Toolchain = Toolchain { compiler: "g++", triple: "x86_64-linux-gnu" };
pub const GCC_X86: Toolchain =
    Toolchain { compiler: "i686-linux-gnu-g++", triple: "i686-linux-gnu" };
pub const GCC_ARM64: Toolchain =
    Toolchain { compiler: "aarch64-linux-gnu-g++", triple: "aarch64-linux-gnu" };
pub const MINGW: Toolchain =
    Toolchain { compiler: "x86_64-w64-mingw32-g++-posix", triple: "x86_64-w64-windows-gnu" };
pub const CLANG: Toolchain = clang("x86_64-linux-gnu");
pub const CLANG_X86: Toolchain = clang("i686-linux-gnu");
pub const CLANG_ARM64: Toolchain = clang("aarch64-linux-gnu");
pub const MSVC: Toolchain = clang("x86_64-pc-windows-msvc");
pub const MSVC_X86: Toolchain = clang("i686-pc-windows-msvc");
pub const MSVC_ARM64: Toolchain = clang("aarch64-pc-windows-msvc");

const fn clang(triple: &'static str) -> Toolchain {
    Toolchain { compiler: "clang++", triple }
}

pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inspect/cpp").join(name)
}

impl Toolchain {
    pub fn is_msvc(self) -> bool {
        self.triple.ends_with("msvc")
    }

    pub fn command(self) -> Command {
        if self.compiler != "clang++" {
            return Command::new(self.compiler);
        }
        let mut command = llvm(self.compiler);
        command.arg(format!("--target={}", self.triple)).arg(format!("-B{LLVM}"));
        command
    }
}

pub struct Build {
    folder: TempDir,
    /// With its symbols.
    pub binary: PathBuf,
    pub stripped: PathBuf,
    pub assembly: String,
}

impl Build {
    pub fn zoo(toolchain: Toolchain, flags: &str) -> Self {
        Self::new(toolchain, &source("zoo.cpp"), flags)
    }

    /// Builds by way of assembly, so that the binary has exactly the tables that the assembly has.
    pub fn new(toolchain: Toolchain, code: &Path, flags: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
        let [assembly, binary, stripped] =
            ["code.s", "full.exe", "stripped.exe"].map(|name| folder.path().join(name));
        let compiler = || {
            let mut command = toolchain.command();
            command.current_dir(&folder).arg("-w").args(flags.split_whitespace());
            command
        };
        run(compiler().arg("-S").arg(code).arg("-o").arg(&assembly));
        if toolchain.is_msvc() {
            run(compiler()
                .args(["-c", "-fno-exceptions", "-fno-rtti"])
                .arg(&assembly)
                .arg(source("runtime.cpp")));
            link_msvc(toolchain, folder.path(), flags);
        } else {
            run(compiler().arg(&assembly).arg("-o").arg(&binary));
        }
        // llvm-strip refuses a static program, and GNU's knows only the host's processors.
        let mut strip =
            if toolchain.compiler == "g++" { Command::new("strip") } else { llvm("llvm-strip") };
        run(strip.arg(&binary).arg("-o").arg(&stripped));
        Self { assembly: fs::read_to_string(assembly).unwrap(), folder, binary, stripped }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn link_msvc(toolchain: Toolchain, folder: &Path, flags: &str) {
    let machine = match toolchain.triple.split('-').next() {
        Some("x86_64") => "x64",
        Some("i686") => "x86",
        _ => "arm64",
    };
    fs::write(folder.join("c.def"), "LIBRARY ucrtbase\nEXPORTS\nmalloc\nfree\n_purecall\n")
        .unwrap();
    let machine = format!("-machine:{machine}");
    run(llvm("llvm-lib").current_dir(folder).args(["-def:c.def", "-out:c.lib", &machine]));
    let kind: &[_] = match flags.contains("-shared") {
        true => &["-dll", "-noentry", "-export:main"],
        false => &["-entry:main", "-subsystem:console"],
    };
    run(llvm("lld-link")
        .current_dir(folder)
        .args(["code.o", "runtime.o", "c.lib", "-out:full.exe", "-nodefaultlib", "-safeseh:no"])
        .args(["-debug:symtab", "-opt:noref,icf"])
        .args(kind));
}
