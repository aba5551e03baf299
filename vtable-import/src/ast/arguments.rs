//! The arguments for clang: the user's, those from `compile_commands.json`, and ours.

use super::session::text;
use crate::{
    Import,
    error::{Error, Result},
};
use clang::CompilationDatabase;
use std::path::Path;

/// The first of the arguments that we add after the user's.
pub const OURS: &str = "-xc++-header";

/// Options whose value is a path, joined or separate, each with clang's spelling.
const PATHS: [(&str, &str); 14] = [
    ("-isystem", "-isystem"),
    ("-iquote", "-iquote"),
    ("-idirafter", "-idirafter"),
    ("-isysroot", "-isysroot"),
    ("-include", "-include"),
    ("-imacros", "-imacros"),
    ("--sysroot=", "--sysroot"),
    ("--sysroot", "--sysroot"),
    ("-imsvc", "-isystem"),
    ("-external:I", "-isystem"),
    ("/external:I", "-isystem"),
    ("/FI", "-include"),
    ("/I", "-I"),
    ("-I", "-I"),
];
/// Other options with a value.
const VALUES: [(&str, &str); 9] = [
    ("-D", "-D"),
    ("/D", "-D"),
    ("-U", "-U"),
    ("-std=", "-std="),
    ("-std:", "-std="),
    ("/std:", "-std="),
    ("/Zp", "-fpack-struct="),
    ("--target=", "--target="),
    ("-target", "--target="),
];
/// The starts of the flags that change what a header declares. The rest of a command may write
/// files, or be known to its own compiler only.
const FLAGS: [&str; 19] = [
    "-stdlib=",
    "-nostdinc",
    "-pthread",
    "-m32",
    "-m64",
    "-march=",
    "-mavx",
    "-msse",
    "-mms-bitfields",
    "-fms-",
    "-fshort-",
    "-fpack-struct",
    "-fsigned-char",
    "-funsigned-char",
    "-fchar8_t",
    "-fno-char8_t",
    "-fno-rtti",
    "-fno-exceptions",
    "-fdeclspec",
];

/// What the headers need to compile. Call it while libclang is loaded.
pub fn of_user(import: &Import) -> Result<Vec<String>> {
    let mut arguments = match (&import.compile_commands, import.headers.first()) {
        (Some(database), Some(header)) => from_database(database, header)?,
        _ => Vec::new(),
    };
    arguments.extend(import.clang_args.iter().cloned());
    Ok(arguments)
}

pub fn ours(import: &Import) -> Result<Vec<String>> {
    let mut arguments = Vec::from_iter(import.target.iter().map(|it| format!("--target={it}")));
    let comments = ["-fparse-all-comments", "-fretain-comments-from-system-headers"];
    arguments.extend([OURS, "-w", "-ferror-limit=0"].into_iter().chain(comments).map(String::from));
    arguments.extend(for_front_end(["-fdump-record-layouts", "-fdump-vtable-layouts"]));
    for header in &import.headers {
        arguments.extend(for_front_end(["-include", text(header)?]));
    }
    Ok(arguments)
}

pub fn for_front_end<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    arguments.into_iter().flat_map(|argument| ["-Xclang".into(), argument.into()]).collect()
}

/// libclang takes the command of the most similar source file, since headers have none.
fn from_database(path: &Path, header: &Path) -> Result<Vec<String>> {
    let file = database_file(path);
    std::fs::metadata(&file).map_err(Error::file("read", &file))?;
    let invalid = |what: &str| Error::new(format!("{} {what}", file.display()));
    if !file.ends_with("compile_commands.json") {
        return Err(invalid("must be named compile_commands.json"));
    }
    let folder = std::path::absolute(&file).map_err(Error::file("find", &file))?.with_file_name("");
    let database = CompilationDatabase::from_directory(text(&folder)?)
        .map_err(|()| invalid("is not a valid compilation database"))?;
    let header = std::path::absolute(header).map_err(Error::file("find", header))?;
    let commands = database.get_compile_commands(text(&header)?).ok();
    let commands = commands.as_ref().map(|commands| commands.get_commands()).unwrap_or_default();
    let command = commands.first().ok_or_else(|| invalid("has no C++ command"))?;
    let arguments = command.get_arguments();
    let is_cl = arguments.iter().any(|argument| argument == "--driver-mode=cl");
    Ok(relevant(arguments.get(1..).unwrap_or_default(), is_cl, &command.get_directory()))
}

/// The file that `path`, a file or a build folder, stands for.
pub fn database_file(path: &Path) -> std::path::PathBuf {
    if path.is_dir() { path.join("compile_commands.json") } else { path.into() }
}

/// The arguments of a compiler that matter to a header, for clang. It runs in `folder`.
pub fn relevant(command: &[String], is_cl: bool, folder: &Path) -> Vec<String> {
    let mut kept = Vec::new();
    let mut rest = command.iter().take_while(|argument| *argument != "--");
    while let Some(argument) = rest.next() {
        if argument == "-Xclang" || argument == "-include-pch" || argument == "-o" {
            rest.next();
            continue;
        }
        let mut value_of = |options: &[(&str, &'static str)]| {
            let mut options = options.iter().filter(|(name, _)| is_cl || name.starts_with('-'));
            let (joined, spelling) =
                options.find_map(|(name, ours)| Some((argument.strip_prefix(name)?, *ours)))?;
            Some((spelling, if joined.is_empty() { rest.next()? } else { joined }))
        };
        if let Some((option, path)) = value_of(&PATHS) {
            kept.extend([option.into(), folder.join(path).to_string_lossy().into_owned()]);
        } else if let Some((option, value)) = value_of(&VALUES) {
            // The database may hold C files too.
            if option != "-std=" || value.contains("++") {
                kept.push(format!("{option}{}", value.replace("c++latest", "c++2b")));
            }
        } else if FLAGS.iter().any(|flag| argument.starts_with(flag)) {
            kept.push(argument.clone());
        }
    }
    kept
}
