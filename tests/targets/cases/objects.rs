#![no_std]

use vtable_rt::prelude::*;

macro_rules! classes {
    ($($name:ident($($option:tt)*) $field:ty;)*) => {$(
        #[class(unsafe(extern), $($option)*)]
        pub struct $name { field: $field }
        #[methods]
        impl $name { fn drop(&self) {} }
    )*};
}

classes! {
    Unsaid() u32;
    Large() [u32; 5];
    Twelve(trivial_copy) [u32; 3];
    Double(custom_copy) f64;
}

#[class(unsafe(extern))]
pub struct Desk {}

#[methods]
impl Desk {
    #[virt(pure)]
    pub fn small(&self, object: ByValue<Unsaid>); //~ x86_64-pc-windows-msvc | Unsaid | add `trivial_copy` //~ aarch64-pc-windows-msvc | Unsaid | add `trivial_copy`
    #[virt(pure)]
    pub fn large(&self, object: ByValue<Large>) -> impl Ctor<Unsaid>;
    #[virt(pure)]
    pub fn pair(&self, object: ByValue<Twelve>); //~ aarch64-pc-windows-msvc | Twelve | 9 to 16 bytes
    #[virt(pure)]
    pub fn aligned(&self, object: ByValue<Double>); //~ i686-pc-windows-msvc | Double | aligned to 4 bytes
    #[virt(pure)]
    pub fn six(&self, first: Floats, second: Floats) -> impl Ctor<Double>;
    #[virt(pure)]
    pub fn seven(&self, first: Floats, second: Floats, last: f32) -> impl Ctor<Double>; //~ aarch64-unknown-linux-gnu | impl | six floats //~ aarch64-apple-darwin | impl | six floats
    #[virt(pure)]
    pub unsafe fn format(&self, _: ...) -> impl Ctor<Large>; //~ aarch64-unknown-linux-gnu | ... | va_list //~ aarch64-apple-darwin | ... | va_list //~ i686-unknown-linux-gnu | ... | va_list
}

#[derive(CppType)]
#[repr(C)]
pub struct Floats([f32; 3]);
