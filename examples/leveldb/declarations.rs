//! The declarations of LevelDB 1.23's headers. A method with neither a body nor `pure` is the
//! library's; one with a body is inline in C++.

use std::{
    cell::Cell,
    ffi::{c_char, c_int, c_void},
    marker::PhantomData,
    slice,
};
use vtable_rt::{
    libstdcxx::{CppString, CppStringCell},
    prelude::*,
};

#[link(name = "leveldb")]
#[link(name = "stdc++")]
unsafe extern "C" {
    #[link_name = "_ZdaPv"]
    fn delete_array(memory: *mut u8);
    fn memcmp(a: *const c_void, b: *const c_void, length: usize) -> c_int;
}

#[derive(CppType, Clone, Copy)]
#[repr(C)]
pub struct Slice<'a> {
    data: *const u8,
    size: usize,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a> Slice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { data: bytes.as_ptr(), size: bytes.len(), borrow: PhantomData }
    }

    pub fn bytes(self) -> &'a [u8] {
        // SAFETY: a slice borrows its bytes, and LevelDB points even an empty one at some.
        unsafe { slice::from_raw_parts(self.data, self.size) }
    }

    /// Negative if it comes first. `Ord` would spend an instruction on making that -1.
    pub fn compare(&self, other: &Slice<'_>) -> c_int {
        // SAFETY: both have that many bytes.
        match unsafe { memcmp(self.data.cast(), other.data.cast(), self.size.min(other.size)) } {
            0 => self.size.cmp(&other.size) as c_int,
            order => order,
        }
    }
}

#[class(unsafe(extern), custom_copy, name = "leveldb::Status")]
pub struct Status {
    /// Null, or the message's length in four bytes, a code and the message.
    state: *mut u8,
}

#[methods]
impl Status {
    #[link_name = "_ZNK7leveldb6Status8ToStringB5cxx11Ev"]
    pub fn to_text(&self) -> impl Ctor<CppString>;

    pub fn is_not_found(&self) -> bool {
        // SAFETY: a state has its code there.
        !self.state.is_null() && unsafe { *self.state.wrapping_add(4) } == 1
    }

    /// The message, unless all went well.
    pub fn to_result(&self) -> Result<(), String> {
        if self.state.is_null() {
            return Ok(());
        }
        stack!(let text = self.to_text());
        Err(text.to_string())
    }

    fn drop(&self) {
        // SAFETY: the state is null or comes from `new[]`.
        unsafe { delete_array(self.state) }
    }
}

#[class(unsafe(extern), name = "leveldb::Comparator")]
pub struct Comparator {}

#[methods]
impl Comparator {
    #[virt]
    fn drop(&self);
    #[virt(pure, const, name = "Compare")]
    pub fn compare(&self, a: &Slice<'_>, b: &Slice<'_>) -> c_int;
    #[virt(pure, const, name = "Name")]
    fn name(&self) -> *const c_char;
    #[virt(pure, const, name = "FindShortestSeparator")]
    pub fn find_shortest_separator(&self, start: &CppStringCell, limit: &Slice<'_>);
    #[virt(pure, const, name = "FindShortSuccessor")]
    pub fn find_short_successor(&self, key: &CppStringCell);
}

#[class(unsafe(extern), name = "leveldb::FilterPolicy")]
pub struct FilterPolicy {}

#[methods]
impl FilterPolicy {
    #[virt]
    fn drop(&self);
    #[virt(pure, const, name = "Name")]
    fn name(&self) -> *const c_char;
    /// # Safety
    /// `keys` must point to `count` slices.
    #[virt(pure, const, name = "CreateFilter")]
    unsafe fn create_filter(&self, keys: *const Slice<'_>, count: c_int, filters: &CppStringCell);
    #[virt(pure, const, name = "KeyMayMatch")]
    fn key_may_match(&self, key: &Slice<'_>, filter: &Slice<'_>) -> bool;
}

#[class(unsafe(extern), name = "leveldb::WriteBatch::Handler")]
pub struct Handler {}

#[methods]
impl Handler {
    #[virt]
    fn drop(&self);
    #[virt(pure, name = "Put")]
    fn put(&self, key: &Slice<'_>, value: &Slice<'_>);
    #[virt(pure, name = "Delete")]
    fn delete(&self, key: &Slice<'_>);
}

#[class(unsafe(extern), name = "leveldb::WriteBatch")]
pub struct WriteBatch {
    records: CppStringCell,
}

#[methods]
impl WriteBatch {
    pub fn new() -> impl Ctor<Self>;
    #[link_name = "_ZN7leveldb10WriteBatch3PutERKNS_5SliceES3_"]
    pub fn put(&self, key: &Slice<'_>, value: &Slice<'_>);
    #[link_name = "_ZN7leveldb10WriteBatch6DeleteERKNS_5SliceE"]
    pub fn delete(&self, key: &Slice<'_>);
    /// # Safety
    /// The handler must not change the batch.
    #[link_name = "_ZNK7leveldb10WriteBatch7IterateEPNS0_7HandlerE"]
    pub unsafe fn iterate(&self, handler: &Handler) -> impl Ctor<Status>;
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "leveldb::Options")]
pub struct Options {
    pub comparator: Cell<*const Comparator>,
    pub create_if_missing: Cell<bool>,
    error_if_exists: bool,
    pub paranoid_checks: Cell<bool>,
    env: *mut c_void,
    info_log: *mut c_void,
    pub write_buffer_size: Cell<usize>,
    max_open_files: c_int,
    block_cache: *mut c_void,
    block_size: usize,
    block_restart_interval: c_int,
    max_file_size: usize,
    compression: c_int,
    reuse_logs: bool,
    pub filter_policy: Cell<*const FilterPolicy>,
}

#[methods]
impl Options {
    pub fn new() -> impl Ctor<Self>;
}

#[repr(C)]
pub struct ReadOptions {
    verify_checksums: bool,
    fill_cache: bool,
    snapshot: *const c_void,
}

impl ReadOptions {
    pub const CHECKED: Self =
        Self { verify_checksums: true, fill_cache: true, snapshot: std::ptr::null() };
}

#[repr(C)]
pub struct WriteOptions {
    pub sync: bool,
}

#[class(unsafe(extern), name = "leveldb::Iterator")]
pub struct Cursor {
    cleanup: Cell<[*mut c_void; 4]>,
}

#[methods]
impl Cursor {
    #[virt]
    fn drop(&self);
    #[virt(pure, const, name = "Valid")]
    pub fn valid(&self) -> bool;
    #[virt(pure, name = "SeekToFirst")]
    pub fn seek_to_first(&self);
    #[virt(pure, name = "SeekToLast")]
    fn seek_to_last(&self);
    #[virt(pure, name = "Seek")]
    fn seek(&self, target: &Slice<'_>);
    /// # Safety
    /// It must be valid.
    #[virt(pure, name = "Next")]
    pub unsafe fn next(&self);
    /// # Safety
    /// It must be valid.
    #[virt(pure, name = "Prev")]
    unsafe fn previous(&self);
    /// # Safety
    /// It must be valid, and not move while the result is in use.
    #[virt(pure, const)]
    pub unsafe fn key(&self) -> Slice<'_>;
    /// # Safety
    /// As for the key.
    #[virt(pure, const)]
    pub unsafe fn value(&self) -> Slice<'_>;
    #[virt(pure, const)]
    pub fn status(&self) -> impl Ctor<Status>;
}

#[class(unsafe(extern), name = "leveldb::DB")]
pub struct Db {}

#[methods]
impl Db {
    /// # Safety
    /// What the options point to must be thread-safe, and outlive the database.
    #[link_name = "_ZN7leveldb2DB4OpenERKNS_7OptionsERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEPPS0_"]
    pub unsafe fn open(
        options: &Options,
        path: &CppString,
        opened: &mut *mut Self,
    ) -> impl Ctor<Status>;
    #[virt]
    fn drop(&self);
    #[virt(pure, name = "Put")]
    pub fn put(
        &self,
        options: &WriteOptions,
        key: &Slice<'_>,
        value: &Slice<'_>,
    ) -> impl Ctor<Status>;
    #[virt(pure, name = "Delete")]
    pub fn delete(&self, options: &WriteOptions, key: &Slice<'_>) -> impl Ctor<Status>;
    #[virt(pure, name = "Write")]
    pub fn write(&self, options: &WriteOptions, updates: &WriteBatch) -> impl Ctor<Status>;
    #[virt(pure, name = "Get")]
    pub fn get(
        &self,
        options: &ReadOptions,
        key: &Slice<'_>,
        value: &CppStringCell,
    ) -> impl Ctor<Status>;
    /// The result must be deleted before the database.
    #[virt(pure, name = "NewIterator")]
    pub fn new_cursor(&self, options: &ReadOptions) -> *mut Cursor;
    #[virt(pure, name = "GetSnapshot")]
    fn snapshot(&self) -> *const c_void;
    /// # Safety
    /// It must be a snapshot of this database, and unused from now on.
    #[virt(pure, name = "ReleaseSnapshot")]
    unsafe fn release_snapshot(&self, snapshot: *const c_void);
    #[virt(pure, name = "GetProperty")]
    pub fn property(&self, name: &Slice<'_>, value: &CppStringCell) -> bool;
    /// # Safety
    /// Both arrays must have `count` elements.
    #[virt(pure, name = "GetApproximateSizes")]
    unsafe fn approximate_sizes(
        &self,
        ranges: *const [Slice<'_>; 2],
        count: c_int,
        sizes: *mut u64,
    );
    #[virt(pure, name = "CompactRange")]
    pub fn compact_range(&self, begin: Option<&Slice<'_>>, end: Option<&Slice<'_>>);
}
