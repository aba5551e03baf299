use vtable_rt::prelude::*;

#[class]
struct Point {
    x: u32,
    y: u32,
}
#[methods]
impl Point {}

fn main() {
    Owned::new(ctor!(Point { y: 2, x: 1 }));
}
