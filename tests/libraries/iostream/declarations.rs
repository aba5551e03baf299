//! From libstdc++'s `<ios>`, `<istream>` and `<ostream>`.

use std::{
    cell::Cell,
    ffi::{c_int, c_void},
};
use vtable_rt::prelude::*;

pub use crate::streambuf::declarations::Streambuf;

#[class(unsafe(extern), name = "std::ios_base")]
pub struct IosBase {
    pub precision: Cell<isize>,
    private: Cell<[usize; 25]>,
}

#[methods]
impl IosBase {
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), name = "std::basic_ios<char, std::char_traits<char>>")]
pub struct Ios {
    #[base]
    pub ios_base: IosBase,
    tie: Cell<*mut c_void>,
    fill: Cell<u8>,
    has_fill: Cell<bool>,
    buffer: Cell<*mut Streambuf>,
    facets: Cell<[*const c_void; 3]>,
}

#[methods]
impl Ios {
    #[method(protected)]
    pub fn new() -> impl Ctor<Self>;
    #[overrides]
    fn drop(&self);
    #[link_name = "_ZNSt9basic_iosIcSt11char_traitsIcEE5rdbufEPSt15basic_streambufIcS1_E"]
    pub unsafe fn set_rdbuf(&self, buffer: *mut Streambuf) -> *mut Streambuf;
}

#[class(unsafe(extern), name = "std::basic_istream<char, std::char_traits<char>>")]
pub struct Istream {
    #[base(virtual)]
    pub ios: Ios,
    count: Cell<isize>,
}

#[methods]
impl Istream {
    #[overrides]
    fn drop(&self);
    #[link_name = "_ZNSi3getEv"]
    pub fn get(&self) -> c_int;
}

#[class(unsafe(extern), name = "std::basic_ostream<char, std::char_traits<char>>")]
pub struct Ostream {
    #[base(virtual)]
    pub ios: Ios,
}

#[methods]
impl Ostream {
    #[overrides]
    fn drop(&self);
    #[link_name = "_ZNSolsEd"]
    pub fn write_double(&self, value: f64) -> &Self;
}

#[class(unsafe(extern), name = "std::basic_iostream<char, std::char_traits<char>>")]
pub struct Iostream {
    #[base]
    pub istream: Istream,
    #[base]
    pub ostream: Ostream,
}

#[methods]
impl Iostream {
    #[link_name = "_ZNSdC2EPSt15basic_streambufIcSt11char_traitsIcEE"]
    pub unsafe fn new(buffer: *mut Streambuf) -> impl Ctor<Self>;
    #[overrides]
    fn drop(&self);
}
