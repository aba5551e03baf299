//! A LevelDB database with a Rust `Comparator`, `FilterPolicy` and `WriteBatch::Handler` is written,
//! reopened and read in descending order.
//!
//! No C++ is written or compiled for this. It needs Debian's `libleveldb-dev`.
//!
//! Usage: `cargo run --example leveldb`. The database lives in a temporary folder.

pub(crate) mod declarations;
pub(crate) mod subclasses;

use declarations::{Db, Options, ReadOptions, Slice, Status, WriteBatch, WriteOptions};
use std::{path::Path, process::ExitCode, ptr, sync::atomic::Ordering::Relaxed};
use subclasses::{Descending, Fingerprints, Transcript};
use vtable_rt::{
    libstdcxx::{CppString, CppStringCell},
    prelude::*,
};

pub(crate) const WRITE: &WriteOptions = &WriteOptions { sync: false };

/// A key and its value.
type Entry = (Vec<u8>, Vec<u8>);

/// Makes a call that returns a `Status`.
pub(crate) fn check(call: impl Ctor<Status>) -> Result<(), String> {
    stack!(let status = call);
    status.to_result()
}

/// A database and the objects that it calls, which are dropped after it.
pub(crate) struct Store {
    pub db: Owned<Db>,
    pub filter: Owned<Fingerprints>,
    _order: Owned<Descending>,
}

impl Store {
    pub(crate) fn open(folder: &Path) -> Result<Self, String> {
        let (order, filter) = (Owned::new(Descending::new()), Owned::new(Fingerprints::new()));
        stack!(let options = Options::new());
        options.comparator.set(order.upcast());
        options.filter_policy.set(filter.upcast());
        options.create_if_missing.set(true);
        options.paranoid_checks.set(true);
        options.write_buffer_size.set(64 << 10);
        stack!(let path = CppString::new(folder.as_os_str().as_encoded_bytes()));
        let mut db = ptr::null_mut();
        // SAFETY: both objects are `Sync`, and the store keeps them.
        check(unsafe { Db::open(options, path, &mut db) })?;
        // SAFETY: LevelDB has handed the database over.
        Ok(Self { db: unsafe { Owned::from_raw(db) }, filter, _order: order })
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let (options, key) = (ReadOptions::CHECKED, Slice::new(key));
        stack!(let value = CppStringCell::new(""));
        stack!(let status = self.db.get(&options, &key, value));
        if status.is_not_found() {
            Ok(None)
        } else {
            status.to_result().map(|()| Some(value.to_vec()))
        }
    }

    /// Everything, in the database's order.
    pub(crate) fn entries(&self) -> Result<Vec<Entry>, String> {
        // SAFETY: the cursor is ours, and the database outlives it.
        let cursor = unsafe { Owned::from_raw(self.db.new_cursor(&ReadOptions::CHECKED)) };
        let mut entries = Vec::new();
        cursor.seek_to_first();
        while cursor.valid() {
            // SAFETY: the cursor is valid, and the bytes are copied before it moves.
            let key = unsafe { cursor.key() }.bytes().to_vec();
            // SAFETY: as above.
            entries.push((key, unsafe { cursor.value() }.bytes().to_vec()));
            // SAFETY: the cursor is valid.
            unsafe { cursor.next() };
        }
        check(cursor.status()).map(|()| entries)
    }
}

/// The lines of the report.
pub(crate) fn run(folder: &Path) -> Result<Vec<String>, String> {
    let slice = |text: &'static str| Slice::new(text.as_bytes());
    stack!(let batch = WriteBatch::new());
    for (key, value) in
        [("apple", "red"), ("cherry", "dark"), ("banana", "yellow"), ("date", "brown")]
    {
        batch.put(&slice(key), &slice(value));
    }
    batch.delete(&slice("cherry"));
    stack!(let transcript = Transcript::new());
    // SAFETY: the transcript does not know the batch.
    check(unsafe { batch.iterate(transcript) })?;
    let mut report = transcript.lines.take();

    let store = Store::open(folder)?;
    check(store.db.write(WRITE, batch))?;
    check(store.db.put(WRITE, &slice("elder"), &slice("black")))?;
    drop(store);

    let store = Store::open(folder)?;
    for (key, value) in store.entries()? {
        report.push(format!("found {} = {}", key.escape_ascii(), value.escape_ascii()));
    }
    if store.get(b"coconut")?.is_none() {
        let saved = store.filter.reads_saved.load(Relaxed);
        report.push(format!("no coconut; reads that the filter saved: {saved}"));
    }
    Ok(report)
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().map_err(|error| error.to_string());
    match folder.and_then(|folder| run(folder.path())) {
        Ok(report) => {
            println!("{}", report.join("\n"));
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("leveldb: {message}");
            ExitCode::FAILURE
        }
    }
}
