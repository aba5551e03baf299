//! The structs that serve as fields, arguments and results. `driver.h` has their twins.

use vtable_rt::CppType;

/// Has a size that no register has.
#[derive(CppType, Clone, Copy)]
#[repr(C)]
#[cpp(name = "Odd")]
pub struct Odd {
    bytes: [u8; 3],
}

/// Fits one register.
#[derive(CppType, Clone, Copy)]
#[repr(C)]
#[cpp(name = "Small")]
pub struct Small {
    number: i32,
}

/// Travels in floating-point registers where structs can.
#[derive(CppType, Clone, Copy)]
#[repr(C)]
#[cpp(name = "Floats")]
pub struct Floats {
    numbers: [f32; 3],
}

/// Travels in memory.
#[derive(CppType, Clone, Copy)]
#[repr(C)]
#[cpp(name = "Large")]
pub struct Large {
    numbers: [i64; 3],
}

/// Is over-aligned, and only ever a field.
#[derive(CppType, Clone, Copy)]
#[repr(C, align(16))]
#[cpp(name = "Aligned")]
pub struct Aligned {
    numbers: [i32; 4],
}
