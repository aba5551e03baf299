use vtable_rt::{libstdcxx::UniquePtr, prelude::*};

#[class]
struct Private {
    id: u32,
}

#[methods]
impl Private {}

fn main() {
    stack!(let _pointer = UniquePtr::new(Owned::new(ctor!(Private { id: 1 }))));
}
