//! Compiles the C++ halves of the examples and tests for the target.

use std::{fs, io, path::PathBuf};

/// Each folder becomes an archive, from which a program takes only the files that it uses.
const FOLDERS: [&str; 3] = ["examples/cpp", "tests/interop/cpp", "tests/lessons/cpp"];

fn main() -> io::Result<()> {
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        let mut sources: Vec<PathBuf> =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
        sources.sort();
        cc::Build::new().cpp(true).std("c++17").files(sources).compile(&folder.replace('/', "_"));
    }
    Ok(())
}
