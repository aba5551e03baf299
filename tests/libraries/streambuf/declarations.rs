//! From libstdc++'s `<streambuf>`.

use std::{
    cell::Cell,
    ffi::{c_int, c_void},
};
use vtable_rt::prelude::*;

/// `std::streampos`.
#[derive(CppType)]
#[repr(C)]
pub struct Position {
    pub offset: i64,
    pub state: [c_int; 2],
}

#[class(unsafe(extern), name = "std::basic_streambuf<char, std::char_traits<char>>")]
pub struct Streambuf {
    pub in_begin: Cell<*mut u8>,
    pub in_next: Cell<*mut u8>,
    pub in_end: Cell<*mut u8>,
    pub out_begin: Cell<*mut u8>,
    pub out_next: Cell<*mut u8>,
    pub out_end: Cell<*mut u8>,
    locale: Cell<*mut c_void>,
}

#[methods]
impl Streambuf {
    #[method(protected)]
    pub fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    pub unsafe fn imbue(&self, locale: *const c_void);
    #[virt]
    pub unsafe fn setbuf(&self, buffer: *mut u8, size: isize) -> *mut Streambuf;
    #[virt]
    pub fn seekoff(&self, offset: i64, direction: c_int, mode: c_int) -> Position;
    #[virt]
    pub fn seekpos(&self, position: Position, mode: c_int) -> Position;
    #[virt]
    pub fn sync(&self) -> c_int;
    #[virt]
    pub fn showmanyc(&self) -> isize;
    #[virt]
    pub unsafe fn xsgetn(&self, buffer: *mut u8, count: isize) -> isize;
    #[virt]
    pub fn underflow(&self) -> c_int;
    #[virt]
    pub fn uflow(&self) -> c_int;
    #[virt]
    pub fn pbackfail(&self, character: c_int) -> c_int;
    #[virt]
    pub unsafe fn xsputn(&self, text: *const u8, count: isize) -> isize;
    #[virt]
    pub fn overflow(&self, character: c_int) -> c_int;
}
