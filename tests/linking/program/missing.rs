//! Inherits a method through a table that no library has, and never calls it.

use vtable_rt::prelude::*;

#[class(unsafe(extern), name = "Hidden")]
struct Hidden {}

#[methods]
impl Hidden {
    #[virt]
    fn method(&self);
}

#[class]
struct Heir {
    #[base]
    hidden: Hidden,
}

#[methods]
impl Heir {}

fn main() {
    stack!(let _heir = ctor!(Heir { hidden: ctor!(Hidden {}) }));
}
