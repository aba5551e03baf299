use vtable_rt::prelude::*;

#[class]
struct Point {
    x: u32,
    y: u32,
}
#[methods]
impl Point {}

fn missing() -> impl Ctor<Point> {
    ctor!(Point { x: 1 })
}

fn unknown() -> impl Ctor<Point> {
    ctor!(Point { x: 1, y: 2, z: 3 })
}

fn main() {}
