use vtable_rt::prelude::*;

include!("platform.in");

#[class(crate = mingw, unsafe(extern), abi = "msvc", name = "Point")]
struct Point {
    x: i32,
}
#[methods]
impl Point {}

fn main() {
    Owned::new(ctor!(Point { x: 1 }));
}
