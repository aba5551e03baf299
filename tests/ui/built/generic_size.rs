use vtable_rt::prelude::*;

#[class]
#[repr(align(8))]
struct Empty {}
#[methods]
impl Empty {}

#[class]
struct Holder<T> {
    #[base]
    empty: Empty,
    value: T,
}
#[methods]
impl<T> Holder<T> {}

fn main() {
    layout::<Holder<()>>();
}
