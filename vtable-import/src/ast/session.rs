//! Parses the headers, and then the probes.

use super::{Ast, arguments, catalog::Catalog, dumps::Dumps, libclang, probes::Probes, target};
use crate::{
    Import,
    error::{Error, Result},
};
use clang::{Index, TranslationUnit, Unsaved, diagnostic::Severity};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};
use vtable_abi::Target;

/// Each round of probes uncovers one more level of template instances.
const MAX_ROUNDS: usize = 64;

/// Parses the headers, looks up the `classes` of their target, and calls `read`, again with more probes
/// for as long as it returns `None`. Also returns the files that clang read, and the arguments that
/// the headers need.
pub fn read<T>(
    import: &Import,
    classes: impl FnOnce(Target) -> Result<Vec<String>>,
    read: impl Fn(&Ast<'_>) -> Result<Option<T>>,
) -> Result<(T, Vec<PathBuf>, Vec<String>)> {
    // The `clang` crate allows one instance, and there is one standard output to capture.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let clang = libclang::load()?;
    let index = Index::new(&clang, false, false);
    let scratch = tempfile::tempdir().map_err(Error::file("write to", &std::env::temp_dir()))?;
    let (included, saved) = (scratch.path().join("included"), scratch.path().join("headers.pch"));
    let of_user = arguments::of_user(import)?;
    let mut arguments =
        [import.compiler_args.clone(), of_user.clone(), arguments::ours(import)?].concat();
    let dumps = Dumps::capture(&index, scratch.path())?;

    let listing = ["-header-include-file", text(&included)?, "-sys-header-deps"];
    let first = [arguments.clone(), arguments::for_front_end(listing)].concat();
    let headers = parse(&index, &first, "headers.h", "")?;
    check(&headers)?;
    let files = included_files(&included);
    let is_check = !import.checked.is_empty();
    let (catalog, roots) = Catalog::new(&headers, &classes(target(&headers)?)?, is_check)?;
    let mut probes = Probes::default();
    let ast = Ast::new(&headers, &catalog, &dumps, &probes, Some(&roots))?;
    if let Some(result) = read(&ast)? {
        return Ok((result, files, of_user));
    }

    // Probes continue from the saved headers, which costs far less than parsing them again.
    headers
        .save(&saved)
        .map_err(|error| Error::new(format!("cannot save clang's AST: {error}")))?;
    arguments.extend(["-include-pch", text(&saved)?, "-fno-access-control"].map(String::from));
    let mut wanted = ast.into_wanted();
    for _ in 0..MAX_ROUNDS {
        probes.add(wanted);
        let unit = parse(&index, &arguments, "probes.h", &probes.source(&catalog.classes))?;
        let ast = Ast::new(&unit, &catalog, &dumps, &probes, None)?;
        if let Some(result) = read(&ast)? {
            return Ok((result, files, of_user));
        }
        wanted = ast.into_wanted();
    }
    Err(Error::new(format!(
        "template instances lead to more instances over {MAX_ROUNDS} levels; make one of them opaque"
    )))
}

pub fn text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| Error::new(format!("{} is not valid UTF-8", path.display())))
}

pub fn parse<'i>(
    index: &'i Index<'_>,
    arguments: &[String],
    name: &str,
    source: &str,
) -> Result<TranslationUnit<'i>> {
    // In a folder of its own, so that it cannot stand in for a header of the same name.
    let name = format!("vtable-import/{name}");
    let mut parser = index.parser(&name);
    parser.arguments(arguments).unsaved(&[Unsaved::new(&name, source)]);
    parser.skip_function_bodies(true).incomplete(true).parse().map_err(|_| {
        let arguments = arguments.iter().take_while(|argument| *argument != arguments::OURS);
        let arguments: Vec<_> = arguments.cloned().collect();
        Error::new(format!("clang cannot parse with the arguments `{}`", arguments.join(" ")))
    })
}

fn check(unit: &TranslationUnit<'_>) -> Result<()> {
    const SHOWN: usize = 20;
    let diagnostics = unit.get_diagnostics();
    let errors: Vec<_> =
        diagnostics.iter().filter(|each| each.get_severity() >= Severity::Error).collect();
    if errors.is_empty() {
        return Ok(());
    }
    let mut message = String::from("clang cannot parse the header:");
    for error in errors.iter().take(SHOWN) {
        message += &format!("\n{error}");
        // The headers are included from there.
        let notes = error.get_children().into_iter().map(|note| note.to_string());
        for note in notes.filter(|note| !note.contains("<built-in>")) {
            message += &format!("\n  {note}");
        }
    }
    if errors.len() > SHOWN {
        message += &format!("\nand {} more errors", errors.len() - SHOWN);
    }
    if errors.iter().any(|error| error.get_text().ends_with("file not found")) {
        message += "\nTo add an include folder, end the command with `-- -IFOLDER`, or give \
                    `-IFOLDER` to `clang_args`.";
    }
    Err(Error::new(message))
}

fn included_files(listing: &Path) -> Vec<PathBuf> {
    let listing = fs::read(listing).unwrap_or_default();
    let unescape = |line: &str| PathBuf::from(line.replace("\\\\", "\\").replace("\\\"", "\""));
    let files: BTreeSet<_> = String::from_utf8_lossy(&listing).lines().map(unescape).collect();
    files.into_iter().collect()
}
