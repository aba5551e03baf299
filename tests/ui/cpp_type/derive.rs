use vtable_rt::prelude::*;

#[derive(CppType)]
struct NoRepr {
    x: i32,
}

#[derive(CppType)]
enum NoEnumRepr {
    Red,
}

#[derive(CppType)]
#[repr(C)]
enum Data {
    Some(i32),
}

#[derive(CppType)]
#[repr(C, align(8))]
struct AlignedEmpty {}

#[derive(CppType)]
#[repr(C)]
#[cpp(nmae = "Point")]
struct Misspelt {
    x: i32,
}

#[derive(CppType)]
#[repr(C)]
struct Text {
    text: &'static str,
}

#[derive(CppType)]
#[repr(C)]
struct Token {
    id: i32,
}

impl Drop for Token {
    fn drop(&mut self) {}
}

#[derive(CppType)]
#[repr(C)]
struct NoBytes {
    bytes: [u8; 0],
}

fn main() {}
