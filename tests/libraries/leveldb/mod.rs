//! The `leveldb` example on real databases, against a `BTreeMap`.

#[expect(dead_code, reason = "the tests enter below `main`")]
#[path = "../../../examples/leveldb/main.rs"]
mod example;

use example::{
    Store, WRITE, check,
    declarations::{Db, Options, Slice},
    run,
    subclasses::Descending,
};
use std::{collections::BTreeMap, fs, ptr, sync::atomic::Ordering::Relaxed};
use vtable_rt::{
    libstdcxx::{CppString, CppStringCell},
    prelude::*,
};

/// Short and from few letters, so that keys recur and are each other's prefixes.
fn random_key(random: &mut fastrand::Rng) -> Vec<u8> {
    (0..random.usize(..9)).map(|_| [0, b'a', b'b', 0xff][random.usize(..4)]).collect()
}

#[test]
fn the_example_reports_the_batch_and_the_descending_order() {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let expected = [
        "put apple = red",
        "put cherry = dark",
        "put banana = yellow",
        "put date = brown",
        "delete cherry",
        "found elder = black",
        "found date = brown",
        "found banana = yellow",
        "found apple = red",
        "no coconut; reads that the filter saved: 1",
    ];
    assert_eq!(run(folder.path()).unwrap(), expected);
}

#[test]
fn random_changes_survive_reopening_and_compaction() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(4));
    let mut model = BTreeMap::new();
    for round in 0..3 {
        let store = Store::open(folder.path()).unwrap();
        // Several times the write buffer, so the background thread writes tables meanwhile.
        for _ in 0..3000 {
            let key = random_key(&mut random);
            if random.u8(..4) == 0 {
                check(store.db.delete(WRITE, &Slice::new(&key))).unwrap();
                model.remove(&key);
            } else {
                let value: Vec<_> = (0..random.usize(..200)).map(|_| random.u8(..)).collect();
                check(store.db.put(WRITE, &Slice::new(&key), &Slice::new(&value))).unwrap();
                model.insert(key, value);
            }
        }
        if round == 1 {
            store.db.compact_range(None, None);
        }
    }

    let store = Store::open(folder.path()).unwrap();
    // Not `assert_eq!`, which would print megabytes.
    assert!(store.entries().unwrap().into_iter().eq(model.clone().into_iter().rev()));
    for key in (0..3000).map(|_| random_key(&mut random)) {
        assert_eq!(store.get(&key).unwrap().as_ref(), model.get(&key), "{key:?}");
    }
    assert!(store.filter.reads_saved.load(Relaxed) > 100);
    stack!(let tables = CppStringCell::new(""));
    assert!(store.db.property(&Slice::new(b"leveldb.sstables"), tables));
    assert!(tables.to_vec().starts_with(b"--- level 0 ---"));
}

#[test]
fn a_separator_lies_between_its_keys() {
    stack!(let order = Descending::new());
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let (a, b) = (random_key(&mut random), random_key(&mut random));
        let (start, limit) = (a.clone().max(b.clone()), a.min(b));
        stack!(let key = CppStringCell::new(&start));
        order.find_shortest_separator(key, &Slice::new(&limit));
        let separator = key.to_vec();
        assert!(start >= separator && (separator > limit || start == limit), "{start:?} {limit:?}");
    }
}

#[test]
fn the_default_comparator_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    drop(Store::open(folder.path()).unwrap());
    stack!(let options = Options::new());
    stack!(let path = CppString::new(folder.path().to_str().unwrap()));
    let mut db = ptr::null_mut();
    // SAFETY: the default options point to the library's own objects.
    let message = check(unsafe { Db::open(options, path, &mut db) }).unwrap_err();
    assert!(
        message.starts_with("Invalid argument: example.Descending does not match"),
        "{message}"
    );
    assert!(db.is_null());
}

#[test]
fn a_file_in_the_way_is_reported_and_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "precious").unwrap();
    assert!(run(file.path()).unwrap_err().starts_with("IO error: "));
    assert_eq!(fs::read(&file).unwrap(), b"precious");
}
