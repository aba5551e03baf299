//! The comparator of the `leveldb` example, for `cpp/comparator.cpp`.

#![expect(dead_code, reason = "the rest of the example is not measured")]

#[path = "../../../examples/leveldb/declarations.rs"]
mod declarations;
#[path = "../../../examples/leveldb/subclasses.rs"]
mod subclasses;

use vtable_rt::prelude::*;

#[unsafe(no_mangle)]
extern "C" fn rust_descending(_: i32) -> Owned<declarations::Comparator> {
    Owned::upcast(Owned::new(subclasses::Descending::new()))
}
