//! `cargo vtable import`: Rust declarations from a C++ header.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use vtable_import::Import;

use crate::output::Output;

/// Print Rust declarations for the classes of C++ headers
#[derive(clap::Args)]
pub struct Args {
    /// The headers, in order: each a path, or a name on the include path
    #[arg(required = true, value_name = "HEADER")]
    headers: Vec<PathBuf>,
    /// Import these classes: `ns::Name`, a typedef, `Box<int>`, or a prefix such as `ns::*`
    #[arg(short, long, value_name = "NAME", num_args = 1.., required_unless_present = "check")]
    class: Vec<String>,
    /// Keep only the size of these classes
    #[arg(long, value_name = "NAME", num_args = 1..)]
    opaque: Vec<String>,
    /// Compare the hand-written classes in a Rust file with the header, and print their assertions
    #[arg(long, value_name = "FILE", conflicts_with_all = ["class", "opaque", "shim"])]
    check: Option<PathBuf>,
    /// The Rust target to import for, instead of the host
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Take include paths and macros from this compile_commands.json, or its folder
    #[arg(short = 'p', long, value_name = "PATH")]
    compile_commands: Option<PathBuf>,
    /// Write the C++ that inline members need to this file
    #[arg(long, value_name = "FILE")]
    shim: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Arguments for clang, such as -Iinclude or -std=c++20
    #[arg(last = true, value_name = "CLANG-ARGS")]
    clang_args: Vec<String>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut import = Import::new(&args.headers[0]).clang_args(&args.clang_args);
    import = args.headers[1..].iter().fold(import, Import::header);
    import = args.class.iter().fold(import, Import::class);
    import = args.opaque.iter().fold(import, Import::opaque);
    import = args.check.iter().fold(import, Import::check);
    import = args.target.iter().fold(import, Import::target);
    import = args.compile_commands.iter().fold(import, Import::compile_commands);
    if let Some(shim) = &args.shim {
        import = import.shim_folder(std::path::absolute(shim)?.with_file_name(""));
    }
    let imported = import.generate()?;

    let shim = args.shim.clone().map(Output::to_file);
    for input in &imported.files {
        shim.iter().chain([&args.output]).try_for_each(|output| output.protect(input))?;
    }
    let shim_path = shim.as_ref().and_then(Output::real_path);
    ensure!(
        shim_path.is_none() || shim_path != args.output.real_path(),
        "the shim and the output need a file each"
    );
    let write_rust = || args.output.write(|out| out.write_all(imported.rust.as_bytes()));
    match (shim, &imported.shim) {
        (Some(file), text) => {
            let text = text.as_deref().unwrap_or("// No imported member needs a shim.\n");
            file.write_with(|out| out.write_all(text.as_bytes()), write_rust)?;
        }
        (None, Some(_)) => {
            let count = imported.shim_members;
            let members = if count == 1 { "member" } else { "members" };
            let advice = "to call one, compile and link what `--shim FILE` writes";
            // The output is right without the note.
            _ = writeln!(
                io::stderr(),
                "note: {count} inline {members} may have no symbol; {advice}"
            );
            write_rust()?;
        }
        (None, None) => write_rust()?,
    }
    Ok(ExitCode::SUCCESS)
}
