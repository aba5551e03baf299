//! A program whose class needs a C++ header and the standard library's.

use vtable_rt::libstdcxx::{CppString, StringView, UniquePtr};
use vtable_rt::prelude::*;

#[class(unsafe(extern), struct, name = "Sink")]
pub struct Sink {}

#[methods]
impl Sink {
    #[virt]
    fn drop(&self) {}
}

#[class(name = "Logger")]
pub struct Logger {
    #[base]
    sink: Sink,
}

#[methods]
impl Logger {
    #[virt(pure)]
    pub fn write(&self, text: StringView<'_>, to: &UniquePtr<Sink>) -> impl Ctor<CppString>;
}

fn main() {}
