//! Finds and loads libclang.

use crate::error::{Error, Result};
use clang::Clang;
use std::{
    env, fs,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

const VARIABLE: &str = "LIBCLANG_PATH";
/// `clang_Cursor_getTemplateArgumentKind` learnt about classes in this version.
const OLDEST_LIBCLANG: u32 = 16;
const INSTALL: &str = "install it (Debian and Ubuntu: `apt install libclang-19-dev`; Fedora: `dnf \
    install clang-devel`; macOS: `xcode-select --install`; Windows: `winget install LLVM.LLVM`), or \
    set LIBCLANG_PATH to its folder";

pub fn load() -> Result<Clang> {
    // After one failure, the `clang` crate only says that an instance exists.
    static FAILURE: Mutex<Option<String>> = Mutex::new(None);
    let mut failure = FAILURE.lock().unwrap_or_else(PoisonError::into_inner);
    let clang = open().map_err(|cause| {
        let cause = failure.get_or_insert(cause);
        Error::new(format!("cannot load libclang; {INSTALL}\n{cause}"))
    })?;
    let version = clang::get_version();
    let major = version.split("version ").nth(1).and_then(|rest| rest.split('.').next());
    if major.and_then(|major| major.parse().ok()).is_some_and(|major: u32| major < OLDEST_LIBCLANG)
    {
        let needed = format!("libclang {OLDEST_LIBCLANG} or later is needed");
        return Err(Error::new(format!("found {version}, but {needed}; {INSTALL}")));
    }
    Ok(clang)
}

/// Left to itself, `clang-sys` searches all of `/usr/lib`, which takes longer than most headers do.
/// Only the variable can spare it that, and only a process without other threads may set one.
fn open() -> std::result::Result<Clang, String> {
    let is_alone = || fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1);
    let Some(path) = newest_of_debian().filter(|_| env::var_os(VARIABLE).is_none() && is_alone())
    else {
        return Clang::new();
    };
    // SAFETY: this is the only thread.
    unsafe { env::set_var(VARIABLE, path) };
    let clang = Clang::new();
    // SAFETY: loading the library starts no thread.
    unsafe { env::remove_var(VARIABLE) };
    clang
}

/// Debian and Ubuntu keep each version of LLVM in a folder of its own.
fn newest_of_debian() -> Option<PathBuf> {
    let libraries = fs::read_dir("/usr/lib").ok()?.flatten().filter_map(|folder| {
        let version: u32 = folder.file_name().to_str()?.strip_prefix("llvm-")?.parse().ok()?;
        Some((version, folder.path().join("lib/libclang.so")))
    });
    let usable = libraries.filter(|(version, path)| *version >= OLDEST_LIBCLANG && path.exists());
    usable.max().map(|(_, path)| path)
}
