//! No destructor visits fields that are spelt like these.
#![allow(non_camel_case_types)]

use vtable_rt::prelude::*;

type u64 = Box<u8>;

#[class]
struct Counter {
    count: u64,
}
#[methods]
impl Counter {}

struct PhantomPinned;

impl Drop for PhantomPinned {
    fn drop(&mut self) {}
}

#[class]
struct Marked {
    marker: PhantomPinned,
}
#[methods]
impl Marked {}

fn main() {}
