//! `cargo vtable`: the command-line tools of `vtable-rt`, one module for each subcommand.

mod header;
mod import;
mod inspect;
mod output;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Tools for C++ classes in Rust
#[derive(Parser)]
#[command(name = "cargo-vtable", bin_name = "cargo vtable", version)]
enum Command {
    Import(import::Args),
    Header(header::Args),
    Inspect(inspect::Args),
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = env::args_os().collect();
    // Cargo passes the subcommand's name on.
    if arguments.get(1).is_some_and(|first| first == "vtable") {
        arguments.remove(1);
    }
    let result = match Command::parse_from(arguments) {
        Command::Header(args) => header::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Inspect(args) => inspect::run(&args),
    };
    result.unwrap_or_else(|error| {
        // With standard error closed, the exit code is all that is left to report with.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::FAILURE
    })
}
