use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn drop(&self) {}
}

#[class]
struct Borrowing<'a> {
    #[base]
    shape: Shape,
    text: &'a str,
}
#[methods]
impl<'a> Borrowing<'a> {}

#[class]
struct Unbounded<T> {
    #[base]
    shape: Shape,
    value: T,
}
#[methods]
impl<T> Unbounded<T> {}

#[class]
struct Plain {}
#[methods]
impl Plain {}

fn casts(shape: &Shape, plain: &Plain) {
    shape.dynamic_cast::<Borrowing<'static>>();
    shape.dynamic_cast::<Unbounded<&'static str>>();
    shape.dynamic_cast::<String>();
    plain.dynamic_cast::<Shape>();
}

fn main() {
    dump(&1_u8);
    layout::<String>();
}
