#![deny(unsafe_code)]

use vtable_rt::prelude::*;

#[class(unsafe(extern))]
struct Denied {}
#[methods]
impl Denied {}

#[class(unsafe(extern))]
#[expect(unsafe_code)]
struct Expected<'a> {
    name: &'a u8,
}
#[methods]
impl Expected<'_> {}

fn main() {}
