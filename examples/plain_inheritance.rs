//! Lesson 1: inheritance without virtual methods.
//!
//! The child is its base followed by its own fields. There is no vptr, so its bytes are those of a
//! class that holds the base as its first member.

use std::{cell::Cell, ptr, slice};
use vtable_rt::prelude::*;

#[class]
struct CBase {
    number: Cell<i32>,
}

#[methods]
impl CBase {
    fn new(number: i32) -> impl Ctor<Self> {
        ctor!(Self { number: Cell::new(number) })
    }
}

#[class]
struct CChild {
    #[base]
    base: CBase,
    number_child: Cell<i32>,
}

#[methods]
impl CChild {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { base: CBase::new(0), number_child: Cell::new(0) })
    }

    fn show_number(&self, number: i32) {
        self.number.set(number); // Inherited from `CBase`.
        self.number_child.set(number + 1);
        println!("number = {}, number_child = {}", self.number.get(), self.number_child.get());
    }
}

/// Has a `CBase`, where `CChild` is one.
#[class]
struct CHolder {
    member: CBase,
    number_child: i32,
}

#[methods]
impl CHolder {}

/// # Safety
/// `T` must have no padding.
unsafe fn bytes_of<T>(object: &T) -> Vec<u8> {
    // SAFETY: without padding, every byte of the object is initialised.
    unsafe { slice::from_raw_parts(ptr::from_ref(object).cast(), size_of::<T>()) }.to_vec()
}

pub(crate) fn main() {
    println!("{}\n", layout::<CChild>());
    println!("{}\n", layout::<CHolder>());

    stack!(let child = CChild::new());
    child.show_number(23);
    println!("{}\n", dump(child));

    stack!(let holder = ctor!(CHolder { member: CBase::new(23), number_child: 24 }));
    // SAFETY: two `i32`s leave no padding.
    println!("bytes of CChild:  {:?}", unsafe { bytes_of(child) });
    // SAFETY: as above.
    println!("bytes of CHolder: {:?}", unsafe { bytes_of(holder) });
}
