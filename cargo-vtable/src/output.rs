//! Where a subcommand's result goes.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// The `--output` option. Add it to a subcommand with `#[command(flatten)]`.
#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, which is replaced only on success, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    /// A second result, which has an option of its own.
    pub fn to_file(path: PathBuf) -> Self {
        Self { output: Some(path) }
    }

    /// The file, which need not exist, by the one path that has no link or `..` in it.
    pub fn real_path(&self) -> Option<PathBuf> {
        let path = std::path::absolute(self.output.as_ref()?).ok()?;
        let new = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(new)
    }

    /// Fails if writing would replace `input`.
    pub fn protect(&self, input: &Path) -> Result<()> {
        let output = self.output.as_ref().and_then(|p| p.canonicalize().ok());
        ensure!(
            output.is_none() || output != input.canonicalize().ok(),
            "the output would replace the input {}",
            input.display()
        );
        Ok(())
    }

    /// Sends what `print` writes to the file or to standard output. A reader that stops early, as
    /// `head` does, is no error.
    pub fn write(&self, print: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_with(print, || Ok(()))
    }

    /// As `write`, but replaces the file only once `other` has succeeded too.
    pub fn write_with(
        &self,
        print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        other: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        match &self.output {
            Some(path) => {
                let failure = || format!("cannot write {}", path.display());
                let draft = draft(path, print).with_context(failure)?;
                other()?;
                let replace = |(file, path): Draft| file.persist(path).map(drop);
                draft.map_or(Ok(()), replace).with_context(failure)
            }
            None => match buffered(io::stdout().lock(), print) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => other(),
                result => result.context("cannot write to standard output").and_then(|()| other()),
            },
        }
    }
}

fn buffered(
    sink: impl Write,
    print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut sink = BufWriter::new(sink);
    print(&mut sink)?;
    sink.flush()
}

/// A finished file, and the one that it is to replace.
type Draft = (NamedTempFile, PathBuf);

fn draft(
    path: &Path,
    print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<Draft>> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must stay what it is, and a symbolic link must keep its target.
    let path = match &old {
        Some(old) if !old.is_file() => return buffered(File::create(path)?, print).map(|()| None),
        Some(_) => path.canonicalize()?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    buffered(&mut file, print)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some((file, path)))
}
