//! Compiles the crate so that it describes its types, and collects the descriptions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;
use object::{File, Object, ObjectSection};
use serde::Deserialize;

use super::Args;
use super::description::{self, Description};

/// The types of a crate and of its dependencies.
pub struct Built {
    pub name: String,
    pub types: BTreeMap<u64, Description>,
    /// The ids of those that the crate itself declares.
    pub own: BTreeSet<u64>,
}

#[derive(Deserialize)]
struct Metadata {
    target_directory: PathBuf,
}

/// One of cargo's `compiler-artifact` messages.
#[derive(Deserialize)]
struct Artifact {
    target: Crate,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
}

fn cargo(subcommand: &str, args: &Args) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).stderr(Stdio::inherit());
    if let Some(path) = &args.manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    command
}

fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo could not build the crate");
    Ok(output.stdout)
}

fn compile(args: &Args) -> Result<Vec<Artifact>> {
    let metadata = output_of(cargo("metadata", args).args(["--no-deps", "--format-version=1"]))?;
    let Metadata { target_directory } = serde_json::from_slice(&metadata)?;
    // Neither cargo nor a compiler cache sees that the macros read the variable.
    let folder = target_directory.join("vtable-header");
    let mut command = cargo("rustc", args);
    command.env("VTABLE_DESCRIBE", "1").env("RUSTC_WRAPPER", "");
    command.env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder);
    command.env("CARGO_PROFILE_DEV_LTO", "false").env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.args(["--message-format=json-render-diagnostics", "--profile=dev"]);
    for (option, value) in
        [("package", &args.package), ("target", &args.target), ("bin", &args.bin)]
    {
        command.args(value.iter().map(|value| format!("--{option}={value}")));
    }
    if args.bin.is_none() {
        // This needs no linker for the target.
        command.args(["--lib", "--crate-type=rlib"]);
    }
    let messages = output_of(command.args(&args.cargo))?;
    let lines = messages.split(|&byte| byte == b'\n');
    Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
}

impl Artifact {
    fn file(&self) -> Option<&PathBuf> {
        let is_library = |path: &&PathBuf| path.extension().is_some_and(|it| it == "rlib");
        self.executable.as_ref().or(self.filenames.iter().find(is_library))
    }
}

pub fn describe(args: &Args) -> Result<Built> {
    let mut artifacts = compile(args)?;
    // Cargo puts only what was asked for straight into the profile's folder.
    let is_wanted = |it: &Artifact| {
        it.file().and_then(|it| it.parent()).is_some_and(|it| it.ends_with("debug"))
    };
    let wanted = artifacts.iter().position(is_wanted).context("cargo built no library")?;
    let wanted = artifacts.swap_remove(wanted);
    let path = wanted.file().context("cargo built no library")?;
    // The libraries of build scripts are for the host, and lie elsewhere.
    let for_target = |library: &&PathBuf| path.parent().is_some_and(|it| library.starts_with(it));
    let mut types = BTreeMap::new();
    for library in artifacts.iter().filter_map(Artifact::file).filter(for_target) {
        types.extend(descriptions_in(library)?);
    }
    let mut own = BTreeSet::new();
    for (id, description) in descriptions_in(path)? {
        own.extend(types.insert(id, description).is_none().then_some(id));
    }
    Ok(Built { name: wanted.target.name, types, own })
}

fn descriptions_in(path: &Path) -> Result<Vec<(u64, Description)>> {
    let read = || -> Result<_> {
        let bytes = fs::read(path)?;
        let files = match ArchiveFile::parse(&*bytes) {
            Ok(archive) => {
                archive.members().map(|it| it?.data(&*bytes)).collect::<Result<_, _>>()?
            }
            Err(_) => vec![&*bytes],
        };
        let mut found = Vec::new();
        // An archive also has members that are no object files.
        for file in files.into_iter().filter_map(|file| File::parse(file).ok()) {
            for section in file.sections().filter(|section| section.name() == Ok(".vtable")) {
                found.extend(description::read_section(section.data()?)?);
            }
        }
        Ok(found)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
