//! Base offsets and slot indices, which libclang has no call for.
//!
//! It does print them, when it first works them out, to the process's standard output. That goes to
//! a file for as long as libclang is in use.

use super::{arguments, session};
use crate::error::{Error, Result};
use clang::{Entity, EntityKind, Index, TranslationUnit};
use std::{
    collections::HashMap,
    ffi::{CString, c_int},
    fs,
    io::{self, StdoutLock, Write},
    path::{Path, PathBuf},
};

const STDOUT: c_int = 1;

/// clang buffers its output, and flushes it only after it has printed a Microsoft table. It prints
/// each table once, so there is a class for reading and one for finishing.
const FLUSHERS: &str = "struct vtable_read { virtual void f(); };
                        struct vtable_finish { virtual void f(); };";

pub struct Dumps<'i> {
    flushers: TranslationUnit<'i>,
    file: PathBuf,
    original: c_int,
    /// Makes what other threads print wait.
    _lock: StdoutLock<'static>,
}

/// What clang says of a class.
#[derive(Default)]
pub struct RecordLayout {
    /// The [`key`] and offset of each direct base and each virtual base, and whether it is virtual.
    pub bases: Vec<(String, usize, bool)>,
    /// The bytes that it takes as a base.
    pub base_size: usize,
}

/// The slots of the methods that one class declares.
pub struct Indices {
    /// Its qualified name, without template arguments.
    pub class: String,
    /// Each slot's index and the declaration as clang prints it.
    pub slots: Vec<(usize, String)>,
}

impl<'i> Dumps<'i> {
    pub fn capture(index: &'i Index<'_>, scratch: &Path) -> Result<Self> {
        let mut options = arguments::for_front_end(["-fdump-vtable-layouts"]);
        let target = ["--target=x86_64-pc-windows-msvc", "-nostdinc", arguments::OURS];
        options.extend(target.map(String::from));
        let flushers = session::parse(index, &options, "flushers.h", FLUSHERS)?;
        let (file, mut lock) = (scratch.join("dumps"), io::stdout().lock());
        // Whoever printed that will find out by themselves.
        _ = lock.flush();
        let original = redirect(session::text(&file)?).map_err(Error::file("write", &file))?;
        Ok(Self { flushers, file, original, _lock: lock })
    }

    fn flush(&self, flusher: usize) {
        let classes = self.flushers.get_entity().get_children();
        let mut classes = classes.iter().filter(|child| child.get_kind() == EntityKind::StructDecl);
        if let Some(method) = classes.nth(flusher).and_then(|class| class.get_child(0)) {
            print_indices(method);
        }
    }

    /// Everything printed so far. Call it once.
    pub fn read(&self) -> Result<(HashMap<String, RecordLayout>, Vec<Indices>)> {
        self.flush(0);
        let text = fs::read(&self.file).map_err(Error::file("read", &self.file))?;
        let text = String::from_utf8_lossy(&text).replace("\r\n", "\n");
        if !text.contains("vtable_read") {
            return Err(Error::new("cannot capture the layouts that this libclang prints"));
        }
        let blocks = || text.split("\n\n").map(|block| block.trim_start_matches('\n'));
        Ok((blocks().filter_map(record_layout).collect(), blocks().filter_map(indices).collect()))
    }
}

impl Drop for Dumps<'_> {
    fn drop(&mut self) {
        self.flush(1);
        // SAFETY: `original` is ours, and the lock keeps Rust from using standard output.
        unsafe { libc::dup2(self.original, STDOUT) };
        // SAFETY: nothing uses it afterwards.
        unsafe { libc::close(self.original) };
    }
}

/// Sends standard output to a new file, and returns a descriptor for where it went before.
fn redirect(path: &str) -> io::Result<c_int> {
    let checked = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    fs::write(path, "")?;
    let path = CString::new(path)?;
    // SAFETY: duplicating a descriptor affects none of its users.
    let original = checked(unsafe { libc::dup(STDOUT) })?;
    // SAFETY: the path is a C string.
    let file = checked(unsafe { libc::open(path.as_ptr(), libc::O_WRONLY) })?;
    // SAFETY: standard output stays open.
    let result = checked(unsafe { libc::dup2(file, STDOUT) });
    // SAFETY: `file` is ours, and nothing uses it afterwards.
    unsafe { libc::close(file) };
    result.map(|_| original)
}

/// Makes clang lay out the tables of the class of a virtual method, which it needs to name thunks.
pub fn print_indices(method: Entity<'_>) {
    method.get_mangled_names();
}

/// A type's name without what differs between clang's C and C++ styles of printing it.
pub fn key(name: &str) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let name = name.replace("(void)", "()");
    let pieces = name.split_inclusive(|letter| !is_in_word(letter));
    let pieces = pieces.filter(|piece| !["struct ", "class ", "union ", "enum "].contains(piece));
    pieces
        .collect::<String>()
        .replace("_Bool", "bool")
        .replace("anonymous", "unnamed")
        .replace(' ', "")
}

/// ```text
/// *** Dumping AST Record Layout
///          0 | struct D
///         16 |   struct B (base)
///            |  nvsize=28, nvalign=8]
/// ```
fn record_layout(block: &str) -> Option<(String, RecordLayout)> {
    let block = block.strip_prefix("*** Dumping AST Record Layout\n")?;
    let mut rows = block.lines().filter_map(|line| line.split_once(" | "));
    let name = key(rows.next()?.1.trim_end_matches(" (empty)"));
    let mut layout = RecordLayout::default();
    for (offset, row) in rows {
        if let Some((_, size)) = row.split_once("nvsize=") {
            layout.base_size = size.split(',').next()?.parse().ok()?;
        } else if !row.starts_with("   ")
            && let Some(base) = row.trim_end_matches(" (empty)").strip_suffix("base)")
            && let Some((base, kind)) = base.rsplit_once(" (")
        {
            layout.bases.push((key(base), offset.trim().parse().ok()?, kind.contains("virtual")));
        }
    }
    Some((name, layout))
}

/// ```text
/// VTable indices for 'D' (3 entries).
///    2 | void D::f(int) const
/// ```
fn indices(block: &str) -> Option<Indices> {
    let (heading, rows) = block.split_once('\n')?;
    let class = heading.split_once("Table indices for '")?.1.rsplit_once('\'')?.0.to_owned();
    let slot = |row: &str| {
        let (index, method) = row.split_once(" | ")?;
        Some((index.trim().parse().ok()?, method.to_owned()))
    };
    Some(Indices { class, slots: rows.lines().filter_map(slot).collect() })
}
