use vtable_rt::prelude::*;

include!("platform.in");

#[class(crate = mingw, unsafe(extern), abi = "msvc", name = "Point")]
struct Point {
    x: i32,
}
#[methods]
impl Point {}

#[class(crate = mingw, unsafe(extern), abi = "msvc", name = "Shape")]
struct Shape {}
#[methods]
impl Shape {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class(crate = mingw, unsafe(extern), abi = "msvc", name = "Brush")]
struct Brush {}
#[methods]
impl Brush {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[allow(improper_ctypes)]
unsafe extern "C" {
    safe fn new_brush() -> Owned<Brush>;
}

fn main() {
    Owned::new(ctor!(Point { x: 1 }));
    Owned::new(Shape::new());

    // Both ways that the message offers are free of errors.
    stack!(let _brush = Brush::new());
    drop(new_brush());
}
