//! Turns C++ headers into declarations for `vtable-rt`, with libclang.
//!
//! In a build script:
//!
//! ```no_run
//! fn main() -> Result<(), vtable_import::Error> {
//!     vtable_import::Import::new("sdk/listener.h").class("net::Listener").build("sdk")
//! }
//! ```
//!
//! The crate then has `include!(concat!(env!("OUT_DIR"), "/sdk.rs"));`. Anywhere else:
//!
//! ```
//! let import = vtable_import::Import::new("exception").class("std::exception").generate()?;
//! assert!(import.rust.contains("pub struct exception"));
//! # Ok::<(), vtable_import::Error>(())
//! ```

mod ast;
mod build_script;
mod check;
mod error;
mod expectation;
mod model;
mod naming;
mod rust;
mod shim;

use check::Declarations;
pub use error::Error;
// For `cargo vtable inspect`.
use model::Model;
#[doc(hidden)]
pub use naming::is_keyword;
use std::{cell::OnceCell, path::PathBuf};

/// What to import, and how to parse it.
#[derive(Clone, Debug)]
#[must_use = "an import does nothing until `build` or `generate` is called"]
pub struct Import {
    headers: Vec<PathBuf>,
    classes: Vec<String>,
    opaque: Vec<String>,
    checked: Vec<PathBuf>,
    clang_args: Vec<String>,
    target: Option<String>,
    compile_commands: Option<PathBuf>,
    shim_folder: Option<PathBuf>,
    /// What the C++ compiler of a build script is given anyway.
    compiler_args: Vec<String>,
}

/// The result of an import.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The declarations, or in a check the assertions.
    pub rust: String,
    /// C++ to compile and link, if an imported member is inline and may have no symbol.
    pub shim: Option<String>,
    /// How many members need the shim.
    pub shim_members: usize,
    /// Every file that the result depends on.
    pub files: Vec<PathBuf>,
}

impl Import {
    /// Starts with a header: a path, or a name on the include path such as `leveldb/db.h`.
    pub fn new(header: impl Into<PathBuf>) -> Self {
        Self {
            headers: vec![header.into()],
            classes: Vec::new(),
            opaque: Vec::new(),
            checked: Vec::new(),
            clang_args: Vec::new(),
            target: None,
            compile_commands: None,
            shim_folder: None,
            compiler_args: Vec::new(),
        }
    }

    /// Adds a header, which is parsed after the earlier ones.
    pub fn header(mut self, header: impl Into<PathBuf>) -> Self {
        self.headers.push(header.into());
        self
    }

    /// Imports a class: `ns::Name`, a typedef, an instance such as `Box<int>`, or all that start
    /// with a prefix, as in `ns::*`. The namespaces are optional if the name is unique.
    pub fn class(mut self, name: impl Into<String>) -> Self {
        self.classes.push(name.into());
        self
    }

    /// Keeps only the size of a class that would be imported along with the others.
    pub fn opaque(mut self, name: impl Into<String>) -> Self {
        self.opaque.push(name.into());
        self
    }

    /// Checks the named `extern` classes and `CppType`s in a Rust file, instead of importing any.
    ///
    /// A missing member or a wrong type is an error. The output asserts bases, sizes, offsets, slots
    /// and the values of enums, and is meant to be included at the end of that file.
    pub fn check(mut self, rust_file: impl Into<PathBuf>) -> Self {
        self.checked.push(rust_file.into());
        self
    }

    /// Adds arguments for clang, such as `-Iinclude` or `-std=c++20`.
    pub fn clang_args(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.clang_args.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Sets the target triple. It defaults to Cargo's in [`build`](Self::build), and else the host.
    pub fn target(mut self, triple: impl Into<String>) -> Self {
        self.target = Some(triple.into());
        self
    }

    /// Takes include paths, macros and language options from a `compile_commands.json`, given as the
    /// file or its folder. The command of the source file most like the first header counts.
    pub fn compile_commands(mut self, path: impl Into<PathBuf>) -> Self {
        self.compile_commands = Some(path.into());
        self
    }

    /// Says in which folder the shim will be saved, so that it includes each header by a relative path.
    pub fn shim_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.shim_folder = Some(folder.into());
        self
    }

    /// Runs the import, and writes nothing.
    ///
    /// libclang reports slots only on standard output, so that is redirected meanwhile. Other
    /// threads wait to print, and must not start a process that inherits it.
    ///
    /// # Errors
    /// If libclang is missing, a header does not parse, a class is unknown, or a check fails.
    pub fn generate(&self) -> Result<Output, Error> {
        self.run().map(|(output, _)| output)
    }

    /// Also returns the arguments that the shim needs.
    fn run(&self) -> Result<(Output, Vec<String>), Error> {
        self.validate()?;
        let header = self.headers[0].file_name().unwrap_or_default().to_string_lossy();
        let declarations = OnceCell::new();
        let classes = |target| {
            if self.checked.is_empty() {
                return Ok(self.classes.clone());
            }
            let read = Declarations::read(&self.checked, target)?;
            Ok(declarations.get_or_init(|| read).cpp_names())
        };
        let ((rust, shim), mut files, arguments) = ast::session::read(self, classes, |ast| {
            let Some(mut model) = Model::new(ast, &self.opaque)? else { return Ok(None) };
            Ok(Some(match declarations.get() {
                Some(declarations) => (declarations.check(&model)?, shim::Shim::default()),
                None => {
                    model.keep_bases_in_place();
                    rust::write(&model, &header)
                }
            }))
        })?;
        files.extend(self.checked.iter().cloned());
        files.extend(self.compile_commands.as_deref().map(ast::arguments::database_file));
        let (shim_members, shim) =
            (shim.len(), shim.render(&self.headers, self.shim_folder.as_deref()));
        Ok((Output { rust, shim, shim_members, files }, arguments))
    }

    fn validate(&self) -> Result<(), Error> {
        for header in &self.headers {
            // Neither clang's `-include` nor an `#include` can escape these.
            if ast::session::text(header)?.contains(['"', '\n', '\r']) {
                return Err(Error::new(format!("C++ cannot include {header:?}; rename it")));
            }
        }
        match (self.classes.is_empty(), self.checked.is_empty()) {
            (true, true) => Err(Error::new("name a class to import, or a Rust file to check")),
            (false, false) => {
                Err(Error::new("a check takes its classes from the Rust file; name none"))
            }
            _ => Ok(()),
        }
    }
}
