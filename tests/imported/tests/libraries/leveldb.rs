//! A database with a Rust comparator, filter policy and batch handler.

include!(concat!(env!("OUT_DIR"), "/leveldb.rs"));

use leveldb::{
    Comparator, DB, FilterPolicy, Options, ReadOptions, Slice, Status, WriteBatch, WriteOptions,
    write_batch::Handler,
};
use std::{
    cell::RefCell,
    ffi::c_char,
    ptr, slice,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};
use vtable_rt::{
    libstdcxx::{CppString, CppStringCell},
    prelude::*,
};

fn key(text: &'static str) -> Slice {
    // SAFETY: the bytes are static.
    unsafe { Slice::new_char_ptr_size_t(text.as_ptr().cast(), text.len()) }
}

fn text(slice: &Slice) -> String {
    // SAFETY: whoever made the slice has promised that it is valid.
    String::from_utf8_lossy(unsafe { slice::from_raw_parts(slice.data().cast(), slice.size()) })
        .into()
}

fn check(call: impl Ctor<Status>) {
    stack!(let status = call);
    stack!(let message = status.to_string());
    assert!(status.ok(), "{}", message.to_string_lossy());
}

#[class(send, sync)]
struct Descending {
    #[base]
    comparator: Comparator,
}

#[methods]
impl Descending {
    #[overrides]
    fn compare(&self, left: &Slice, right: &Slice) -> i32 {
        right.compare(left)
    }
    #[overrides]
    unsafe fn name(&self) -> *const c_char {
        c"descending".as_ptr()
    }
    #[overrides]
    unsafe fn find_shortest_separator(&self, _: *mut CppStringCell, _: &Slice) {}
    #[overrides]
    unsafe fn find_short_successor(&self, _: *mut CppStringCell) {}
}

/// Keeps the first letter of each key.
#[class(send, sync)]
struct Initials {
    #[base]
    policy: FilterPolicy,
    reads_saved: AtomicUsize,
}

#[methods]
impl Initials {
    #[overrides]
    unsafe fn name(&self) -> *const c_char {
        c"initials".as_ptr()
    }
    #[overrides]
    unsafe fn create_filter(&self, keys: *const Slice, count: i32, filter: *mut CppStringCell) {
        // SAFETY: LevelDB passes that many keys.
        for key in unsafe { slice::from_raw_parts(keys, count as usize) } {
            // SAFETY: and a string to append to.
            unsafe { &*filter }.append(&text(key)[..1]);
        }
    }
    #[overrides]
    fn key_may_match(&self, key: &Slice, filter: &Slice) -> bool {
        let may_match = text(filter).contains(&text(key)[..1]);
        self.reads_saved.fetch_add(usize::from(!may_match), Relaxed);
        may_match
    }
}

#[class]
struct Transcript {
    #[base]
    handler: Handler,
    lines: RefCell<Vec<String>>,
}

#[methods]
impl Transcript {
    #[overrides]
    fn put(&self, key: &Slice, value: &Slice) {
        self.lines.borrow_mut().push(format!("{} = {}", text(key), text(value)));
    }
    #[overrides]
    fn delete(&self, key: &Slice) {
        self.lines.borrow_mut().push(format!("no {}", text(key)));
    }
}

#[test]
fn a_batch_is_replayed_written_and_read_in_descending_order() {
    stack!(let batch = WriteBatch::new());
    for fruit in ["apple", "date", "cherry"] {
        batch.put(&key(fruit), &key("ripe"));
    }
    batch.delete(&key("cherry"));
    stack!(let transcript = ctor!(Transcript { handler: Handler::new(), lines: RefCell::default() }));
    // SAFETY: the handler is alive.
    check(unsafe { batch.iterate(ptr::from_ref(transcript.upcast::<Handler>()).cast_mut()) });
    assert_eq!(
        transcript.lines.take(),
        ["apple = ripe", "date = ripe", "cherry = ripe", "no cherry"]
    );

    let folder = tempfile::tempdir().unwrap();
    stack!(let path = CppString::new(folder.path().as_os_str().as_encoded_bytes()));
    stack!(let order = ctor!(Descending { comparator: Comparator::new() }));
    stack!(let filter = ctor!(Initials { policy: FilterPolicy::new(), reads_saved: AtomicUsize::new(0) }));
    let mut options = Options::new();
    (options.comparator, options.filter_policy) = (order.upcast(), filter.upcast());
    options.create_if_missing = true;
    let mut db = ptr::null_mut();
    // SAFETY: both objects are `Sync`, and outlive the database.
    check(unsafe { DB::open(&options, path, &mut db) });
    // SAFETY: LevelDB has handed the database over.
    let db = unsafe { Owned::from_raw(db) };
    let write = WriteOptions::new();
    // SAFETY: the batch is alive.
    check(unsafe { db.write(&write, ptr::from_ref(batch).cast_mut()) });
    // SAFETY: null stands for either end.
    unsafe { db.compact_range(ptr::null(), ptr::null()) };

    stack!(let value = CppStringCell::new(""));
    let get = |name| {
        let (options, key) = (ReadOptions::new(), key(name));
        // SAFETY: the options name no snapshot, and the string is alive.
        Owned::new(unsafe { db.get(&options, &key, ptr::from_ref(value).cast_mut()) })
    };
    assert!(get("banana").is_not_found() && get("date").ok());
    assert_eq!((value.to_vec(), filter.reads_saved.load(Relaxed)), (b"ripe".to_vec(), 1));

    // SAFETY: the options name no snapshot.
    let cursor = unsafe { db.new_iterator(&ReadOptions::new()) };
    // SAFETY: the cursor is ours, and is dropped before the database.
    let cursor = unsafe { Owned::from_raw(cursor) };
    let mut keys = Vec::new();
    cursor.seek_to_first();
    while cursor.valid() {
        // SAFETY: the key is copied before the cursor moves.
        keys.push(text(&unsafe { cursor.key() }));
        cursor.next();
    }
    assert_eq!(keys, ["date", "apple"]);
}
