//! Types that no target can pass.

#![no_std]

use vtable_rt::prelude::*;

#[derive(CppType)]
#[repr(C)]
pub struct Token(*mut u8); //~ * | Token | remove `impl Drop`

impl Drop for Token {
    fn drop(&mut self) {}
}

#[derive(CppType)]
#[repr(transparent)]
pub struct Unique<T>(*mut T); //~ * | Unique | remove `impl Drop`

impl<T> Drop for Unique<T> {
    fn drop(&mut self) {}
}

#[derive(CppType)]
#[repr(C)]
pub struct Opaque([u8; 0]); //~ * | Opaque | remove the fields

#[derive(CppType)]
#[repr(C)]
pub struct Span<T>(*const T, usize);

pub struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[derive(CppType)]
#[repr(C)]
pub struct Guarded(i32, Guard); //~ * | Guard) | cannot be a field

#[class(unsafe(extern))]
pub struct Desk {}

#[methods]
impl Desk {
    #[virt(pure)]
    pub fn show(&self, guards: Span<Guard>);
    #[virt(pure)]
    pub fn take(&self) -> Guard; //~ * | Guard | cannot be passed
    #[virt(pure)]
    pub fn give(&self, guard: Guard); //~ * | Guard | cannot be passed
}
