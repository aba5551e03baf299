//! `cargo vtable header`: the C++ declarations of a crate's named classes.
//!
//! Only rustc knows the sizes of fields, so `build` has it compile the crate with a description of
//! each type in the object files. `plan` chooses what to declare, and `print` and `class` write it.

mod build;
mod class;
mod description;
mod plan;
mod print;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::output::Output;

/// Write the C++ header for a crate's named classes
#[derive(clap::Args)]
pub struct Args {
    /// The package, if the workspace has several
    #[arg(short, long, value_name = "SPEC")]
    package: Option<String>,
    /// The path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Read this program instead of the package's library
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The platform whose sizes the header has
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Include this header, which declares the C++ types that the classes use
    #[arg(long, value_name = "HEADER")]
    include: Vec<String>,
    /// Leave out the definition of this C++ type, because an included header has it
    #[arg(long, value_name = "NAME")]
    omit: Vec<String>,
    #[command(flatten)]
    output: Output,
    /// More arguments for cargo, such as `--features`
    #[arg(last = true, value_name = "CARGO-ARGS")]
    cargo: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    for header in &args.include {
        ensure!(
            !header.is_empty() && !header.contains(|it: char| it == '"' || it.is_control()),
            "C++ cannot include a header called {header:?}"
        );
        args.output.protect(header.as_ref())?;
    }
    if let Some(path) = args.output.real_path() {
        let is_source =
            path.extension().is_some_and(|it| it == "rs" || it == "toml" || it == "lock");
        ensure!(
            !is_source,
            "{} is named as a crate's source is; end the header's name in `.h`",
            path.display()
        );
    }
    let built = build::describe(args)?;
    let plan = plan::Plan::new(&built, &args.omit, !args.include.is_empty())?;
    let text = print::header(&plan, &built.name, &args.include);
    args.output.write(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
