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

fn main() {}
