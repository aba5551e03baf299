//! Hand-written declarations that the build script checks against the header.

use std::{cell::Cell, ffi::c_int};
use vtable_imported as _;
use vtable_rt::prelude::*;

#[class(unsafe(extern), struct, name = "sdk::Core")]
struct Core {
    core: Cell<c_int>,
}

#[methods]
impl Core {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt(const)]
    fn rank(&self) -> c_int;
}

#[class(unsafe(extern), struct, name = "sdk::Left")]
struct Left {
    #[base(virtual)]
    base: Core,
    value: Cell<c_int>,
}

#[methods]
impl Left {
    #[overrides]
    fn rank(&self) -> c_int {
        self.core.get() + self.value.get()
    }
}

include!(concat!(env!("OUT_DIR"), "/by_hand.rs"));

#[test]
fn a_checked_class_works() {
    stack!(let core = Core::new());
    assert_eq!((core.core.get(), core.rank()), (10, 1));
}
