use vtable_rt::prelude::*;

#[class]
struct Inner {}

#[methods]
impl Inner {}

#[class]
struct Holder<T> {
    value: T,
}

#[methods]
impl<T> Holder<T> {}

fn main() {
    Owned::new(ctor!(Holder<Inner> { value: ctor!(Inner {}) }));
}
