use vtable_rt::prelude::*;

#[class]
#[repr(transparent)]
struct Wrapper {
    id: u32,
}
#[methods]
impl Wrapper {}

#[class]
#[repr(align(3))]
struct Odd {}
#[methods]
impl Odd {}

#[class]
#[derive(Debug, Clone, Copy)]
struct Copied {}
#[methods]
impl Copied {}

fn main() {
    println!("{:?}", Owned::new(ctor!(Copied {})));
}
