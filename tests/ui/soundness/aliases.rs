//! The macros go by spelling, so these names must not be taken on trust.
#![allow(non_camel_case_types)]

use std::cell::Cell;
use vtable_rt::{class, methods};

type ByValue<T> = vtable_rt::ByValue<'static, T>;
type f32 = *const u8;

#[class(custom_copy)]
struct Token {}
#[methods]
impl Token {}

#[class]
struct Keeper {
    kept: Cell<Option<ByValue<Token>>>,
}
#[methods]
impl Keeper {
    #[virt]
    fn keep(&self, token: ByValue<Token>) {
        self.kept.set(Some(token));
    }
}

#[class(send)]
struct Direct {
    shared: f32,
}
#[methods]
impl Direct {}

#[class]
struct Plain {
    shared: f32,
}
#[methods]
impl Plain {}

#[class(send)]
struct Inherited {
    #[base]
    plain: Plain,
}
#[methods]
impl Inherited {}

fn main() {}
