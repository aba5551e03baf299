//! `cargo vtable inspect`: the classes of a binary, read from its RTTI.

mod code;
mod compare;
mod image;
mod model;
mod names;
mod print;
mod read;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use memmap2::Mmap;
use wildmatch::WildMatch;

use crate::output::Output;
use model::{Binary, Class};

/// List the classes, hierarchies and virtual tables of an ELF or PE file
#[derive(clap::Args)]
pub struct Args {
    /// An executable or a shared library
    binary: PathBuf,
    /// Only this class; `*` matches any text. May be repeated
    #[arg(short, long = "class", value_name = "NAME")]
    classes: Vec<String>,
    /// What to print
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Report what changed from BINARY to this later build, as text or JSON
    #[arg(long, value_name = "NEW")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Classes, bases and tables
    Text,
    /// The same as data
    Json,
    /// A picture of the hierarchy, and of each object with its tables
    Svg,
    /// Declarations to start from
    Rust,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let output = &args.output;
    output.protect(&args.binary)?;
    let binary = open(&args.binary)?;
    if let Some(path) = &args.compare {
        output.protect(path)?;
        let new = open(path)?;
        let patterns = patterns(args, &[&binary, &new])?;
        let changes = compare::compare(&select(&binary, &patterns), &select(&new, &patterns));
        match args.format {
            Format::Text => output.write(|out| print::changes::print(out, &changes))?,
            Format::Json => output.write(|out| print::json::changes(out, &changes))?,
            Format::Svg | Format::Rust => bail!("--compare prints only text or JSON"),
        }
        return Ok(ExitCode::SUCCESS);
    }
    let classes = select(&binary, &patterns(args, &[&binary])?);
    match args.format {
        Format::Text => output.write(|out| print::text::print(out, &binary, &classes))?,
        Format::Json => output.write(|out| print::json::classes(out, &binary, &classes))?,
        Format::Rust => output.write(|out| print::rust::print(out, &binary, &classes))?,
        Format::Svg => {
            let picture = print::svg::draw(&binary, &classes)?;
            output.write(|out| out.write_all(picture.as_bytes()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn open(path: &Path) -> Result<Binary> {
    let read = || {
        // Opening a pipe would wait for a writer.
        ensure!(fs::metadata(path)?.is_file(), "not a regular file");
        let file = File::open(path)?;
        // SAFETY: the map is only read, and dropped before anything is written. Like a linker,
        // this counts on no other process changing the file meanwhile.
        read::read(&unsafe { Mmap::map(&file) }?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

type Pattern = Box<dyn Fn(&Class) -> bool>;

/// A name that no class has in full may lack its namespaces.
fn pattern(text: &str, binaries: &[&Binary]) -> Result<Pattern> {
    let classes = || binaries.iter().flat_map(|binary| &binary.classes);
    for wildcard in [text.trim_start_matches("::"), &format!("*::{text}")].map(WildMatch::new) {
        let text = text.to_owned();
        let matches = move |class: &Class| class.type_name == text || wildcard.matches(&class.name);
        if classes().any(&matches) {
            return Ok(Box::new(matches));
        }
    }
    ensure!(classes().next().is_some(), "no class is called `{text}`: the file has no RTTI");
    let likeness = |name: &str| {
        let unqualified = name.rsplit("::").next().unwrap_or(name);
        let score = strsim::jaro_winkler(text, name).max(strsim::jaro_winkler(text, unqualified));
        (score * 1000.0) as u32
    };
    let mut near: Vec<_> = classes().map(|class| (likeness(&class.name), &*class.name)).collect();
    near.sort_unstable_by(|a, b| b.cmp(a));
    near.dedup();
    let near: Vec<_> = near.iter().take(3).map(|(_, name)| format!("`{name}`")).collect();
    bail!("no class is called `{text}`; the nearest names are {}", near.join(", "))
}

fn patterns(args: &Args, binaries: &[&Binary]) -> Result<Vec<Pattern>> {
    args.classes.iter().map(|text| pattern(text, binaries)).collect()
}

/// The classes that match a pattern, or all if there is none, in the order of their names.
fn select<'b>(binary: &'b Binary, patterns: &[Pattern]) -> Vec<&'b Class> {
    let is_wanted = |class: &&Class| patterns.is_empty() || patterns.iter().any(|it| it(class));
    let mut classes: Vec<_> = binary.classes.iter().filter(is_wanted).collect();
    classes.sort_by_key(|class| &class.name);
    classes
}
