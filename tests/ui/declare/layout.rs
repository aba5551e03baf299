use vtable_rt::prelude::*;

#[derive(CppType)]
#[repr(C)]
struct Nothing {}

#[class]
struct HoldsNothing {
    nothing: Nothing,
}
#[methods]
impl HoldsNothing {}

#[class]
struct Empty {}
#[methods]
impl Empty {}

#[class]
struct Gap {
    #[base]
    base: Empty,
    first: [u8; 0],
    second: Empty,
}
#[methods]
impl Gap {}

fn main() {}
