//! Arguments that some targets refuse, beside similar ones that all accept.

#![no_std]

use vtable_rt::prelude::*;

#[derive(CppType)]
#[repr(C)]
pub struct Empty;

#[derive(CppType)]
#[repr(C, align(16))]
pub struct Vector([f32; 4]);

#[derive(CppType)]
#[repr(C)]
pub struct Position(Vector);

#[derive(CppType)]
#[repr(C)]
pub struct Rows([Vector; 4]);

#[derive(CppType)]
#[repr(C, align(16))]
pub struct AlignedRows([Vector; 4]);

#[class(unsafe(extern))]
pub struct Scene {}

#[methods]
impl Scene {
    #[virt(pure)]
    pub fn tag(&self, a: i32, b: i32, tag: Empty) -> Empty; //~ i686-unknown-linux-gnu | Empty | as `u8` for g++
    #[virt(pure)]
    pub fn late_tag(&self, a: i32, b: &i32, c: i32, tag: Empty); //~ i686-unknown-linux-gnu | Empty | as `u8` for g++ //~ x86_64-pc-windows-gnu | Empty | out for g++
    #[virt(pure)]
    pub fn tag_after_result(&self, a: i32, b: i32, tag: Empty) -> Rows; //~ i686-unknown-linux-gnu | Empty | as `u8` for g++ //~ x86_64-pc-windows-gnu | Empty | out for g++
    #[link_name = "static_tag"]
    pub fn static_tag(a: i32, b: i32, c: i32, tag: Empty); //~ i686-unknown-linux-gnu | Empty | as `u8` for g++
    #[virt(pure)]
    pub fn rows(&self, aligned: AlignedRows, by_reference: &Rows, rows: Rows) -> Rows; //~ i686-pc-windows-msvc | Rows) | add the elements' `align(…)`
    #[virt(pure)]
    pub fn in_registers(&self, from: Position, to: Position, time: f32, speed: Vector);
    #[virt(pure)]
    pub fn on_stack(&self, time: f32, from: Vector, to: Position); //~ aarch64-unknown-linux-gnu | Position | pass it by reference
}

#[class]
pub struct RustOnly {}

#[methods]
impl RustOnly {
    #[virt(rust)]
    pub fn anything(&self, _: Vector, _: Vector, _: Position, _: Rows, _: Empty) {}
}
