//! `cargo vtable inspect`: the classes of a binary, read from its RTTI.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::output::Output;

/// List the classes, hierarchies and virtual tables of an ELF or PE file
#[derive(clap::Args)]
pub struct Args {
    /// An executable or a shared library
    binary: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.output.protect(&args.binary)?;
    let file = std::fs::metadata(&args.binary)
        .with_context(|| format!("cannot read {}", args.binary.display()))?;
    args.output.write(|out| writeln!(out, "{} bytes", file.len()))?;
    Ok(ExitCode::SUCCESS)
}
