//! Finds the families that the C++ compilers lay out differently, so that we cannot match them all.

use crate::cpp;
use conformance_harness::family::Family;
use std::{collections::BTreeSet, error::Error, fs, path::Path, process::Command};

pub const REASON: &str = "g++ and clang lay out a class differently";

const INCLUDE: &str = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../program/cpp");

pub fn is_disputed(
    family: &Family,
    compilers: &[String],
    folder: &Path,
) -> Result<bool, Box<dyn Error>> {
    let (source, program) = (folder.join("probe.cpp"), folder.join("probe"));
    fs::write(&source, cpp::probe(family))?;
    let mut answers = BTreeSet::new();
    for compiler in compilers {
        output(
            Command::new(compiler)
                .args(["-w", "-std=c++17", INCLUDE, "-o"])
                .arg(&program)
                .arg(&source),
        )?;
        answers.insert(output(&mut Command::new(&program))?);
    }
    Ok(answers.len() > 1)
}

fn output(command: &mut Command) -> Result<Vec<u8>, String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr))),
    }
}
