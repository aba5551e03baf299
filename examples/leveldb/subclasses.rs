//! The classes that LevelDB calls. Its background thread calls the first two as well.

use super::declarations::{Comparator, FilterPolicy, Handler, Slice};
use std::{
    cell::RefCell,
    ffi::{c_char, c_int},
    slice,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};
use vtable_rt::{libstdcxx::CppStringCell, prelude::*};

/// Orders keys from the last to the first.
#[class(sync)]
pub struct Descending {
    #[base]
    comparator: Comparator,
}

#[methods]
impl Descending {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { comparator: ctor!(Comparator {}) })
    }
    #[overrides]
    fn compare(&self, a: &Slice<'_>, b: &Slice<'_>) -> c_int {
        b.compare(a)
    }
    #[overrides]
    fn name(&self) -> *const c_char {
        c"example.Descending".as_ptr()
    }
    /// A key's prefixes follow it, and stay ahead of `limit` if they include where the two differ.
    #[overrides]
    fn find_shortest_separator(&self, start: &CppStringCell, limit: &Slice<'_>) {
        let key = start.to_vec();
        let shared = key.iter().zip(limit.bytes()).take_while(|(a, b)| a == b).count();
        start.set(key.get(..=shared).unwrap_or(&key));
    }
    #[overrides]
    fn find_short_successor(&self, key: &CppStringCell) {
        key.set("");
    }
}

/// Keeps a hash of each key, so that most searches for a missing one read no block.
#[class(sync)]
pub struct Fingerprints {
    #[base]
    policy: FilterPolicy,
    pub reads_saved: AtomicUsize,
}

/// FNV-1a. It is stored, so it must never change.
fn fingerprint(key: &Slice<'_>) -> [u8; 4] {
    let mix = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    key.bytes().iter().fold(0x811c_9dc5, mix).to_le_bytes()
}

#[methods]
impl Fingerprints {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { policy: ctor!(FilterPolicy {}), reads_saved: AtomicUsize::new(0) })
    }
    #[overrides]
    fn name(&self) -> *const c_char {
        c"example.Fingerprints".as_ptr()
    }
    #[overrides]
    unsafe fn create_filter(&self, keys: *const Slice<'_>, count: c_int, filters: &CppStringCell) {
        // SAFETY: the caller's promise.
        for key in unsafe { slice::from_raw_parts(keys, count as usize) } {
            filters.append(fingerprint(key));
        }
    }
    #[overrides]
    fn key_may_match(&self, key: &Slice<'_>, filter: &Slice<'_>) -> bool {
        let is_listed = filter.bytes().as_chunks().0.contains(&fingerprint(key));
        self.reads_saved.fetch_add(usize::from(!is_listed), Relaxed);
        is_listed
    }
}

/// Lists what a batch does.
#[class]
pub struct Transcript {
    #[base]
    handler: Handler,
    pub lines: RefCell<Vec<String>>,
}

#[methods]
impl Transcript {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { handler: ctor!(Handler {}), lines: RefCell::default() })
    }
    #[overrides]
    fn put(&self, key: &Slice<'_>, value: &Slice<'_>) {
        let (key, value) = (key.bytes().escape_ascii(), value.bytes().escape_ascii());
        self.lines.borrow_mut().push(format!("put {key} = {value}"));
    }
    #[overrides]
    fn delete(&self, key: &Slice<'_>) {
        self.lines.borrow_mut().push(format!("delete {}", key.bytes().escape_ascii()));
    }
}
