use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
}

impl Drop for Shape {
    fn drop(&mut self) {}
}

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {}

#[class]
struct Holder<T> {
    value: T,
}
#[methods]
impl<T> Holder<T> {}

impl<T> Drop for Holder<T> {
    fn drop(&mut self) {}
}

fn main() {
    Owned::new(ctor!(Square { shape: Shape::new() }));
    Owned::new(ctor!(Holder<u8> { value: 1 }));
}
