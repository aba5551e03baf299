//! What a build script does with an import.

use crate::{Error, Import, ast::arguments};
use std::{
    env, fs,
    path::{Path, PathBuf},
};

impl Import {
    /// For a build script: writes `NAME.rs` to `OUT_DIR`, compiles and links the shim if there is
    /// one, and has Cargo run the script again when a header changes.
    ///
    /// The `cc` crate compiles the shim, and clang gets the include paths and macros of `CXXFLAGS`.
    /// Link the C++ library after this call.
    ///
    /// # Errors
    /// As [`generate`](Self::generate), and if the shim does not compile.
    pub fn build(&self, name: &str) -> Result<(), Error> {
        let folder = env::var_os("OUT_DIR").map(PathBuf::from);
        let folder = folder.ok_or_else(|| {
            Error::new("OUT_DIR is not set; outside a build script, call `generate`")
        })?;
        if name.is_empty()
            || name.contains(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        {
            return Err(Error::new(format!(
                "name the output with letters, digits and `_`, not {name:?}"
            )));
        }
        let target = self.target.clone().or_else(|| env::var("TARGET").ok());
        let mut build = cc::Build::new();
        let compiler = build.cpp(true).warnings(false).try_get_compiler();
        let compiler = compiler
            .map_err(|error| Error::new(format!("cannot find the C++ compiler: {error}")))?;
        let flags: Vec<_> =
            compiler.args().iter().map(|flag| flag.to_string_lossy().into_owned()).collect();
        let compiler_args = arguments::relevant(&flags, compiler.is_like_msvc(), Path::new(""));
        let (output, arguments) = Self { target, compiler_args, ..self.clone() }.run()?;
        println!("cargo::rerun-if-env-changed=LIBCLANG_PATH");
        for file in output.files.iter().filter(|file| file.exists()) {
            println!("cargo::rerun-if-changed={}", file.display());
        }
        if let Some(shim) = &output.shim {
            let source = folder.join(format!("{name}_shim.cpp"));
            write(&source, shim)?;
            add_flags(&mut build, &arguments, compiler.is_like_msvc());
            build.file(&source).try_compile(&format!("{name}_shim")).map_err(|error| {
                Error::new(format!("cannot compile the shim {}: {error}", source.display()))
            })?;
        }
        write(&folder.join(format!("{name}.rs")), &output.rust)
    }
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(Error::file("write", path))
}

/// Passes clang's arguments on to the C++ compiler.
fn add_flags(build: &mut cc::Build, arguments: &[String], is_cl: bool) {
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        match (&**argument, is_cl) {
            ("-isystem" | "-iquote" | "-idirafter", true) => build.flag("-I"),
            ("-include", true) => build.flag("-FI"),
            (_, true) if argument.starts_with("-std=") => {
                build.std(&argument[5..].replace("gnu", "c"))
            }
            // Only clang knows these, and the compiler has its target from Cargo.
            ("-Xclang" | "-target" | "-resource-dir", _) => {
                arguments.next();
                continue;
            }
            _ if argument.starts_with("--target=") => continue,
            _ => build.flag(argument),
        };
    }
}
