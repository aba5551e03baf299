//! Valid classes, from which `mutants.rs` makes invalid ones.

#![allow(dead_code)]

use vtable_rt::prelude::*;

fn main() {}

// ---
#[class(name = "geo::Shape", struct, send)]
#[repr(align(16))]
pub struct Shape {
    id: u32,
}
#[methods]
impl Shape {
    fn new(id: u32) -> impl Ctor<Self> {
        ctor!(Self { id })
    }
    #[virt]
    fn drop(&self) {}
    #[virt(pure, const)]
    fn area(&self) -> f64;
    #[virt(name = "count", cdecl)]
    unsafe fn sides<'a>(&'a self, _: &'a u8) -> u32 {
        0
    }
}

#[class(final)]
struct Square {
    #[base]
    shape: Shape,
    side: f64,
}
#[methods]
impl Square {
    fn new(side: f64) -> impl Ctor<Self> {
        ctor!(Self { side, shape: Shape::new(1) })
    }
    #[overrides]
    fn area(&self) -> f64 {
        self.side
    }
    #[overrides(final)]
    fn drop(&self) {}
}

// ---
#[derive(CppType)]
#[repr(C)]
#[cpp(name = "Point")]
struct Point {
    x: i32,
}

#[class]
struct Named {}
#[methods]
impl Named {
    #[virt(rust)]
    fn name(&self) -> &str {
        ""
    }
}

#[class]
struct Label<'a, T: 'a, const N: usize> {
    #[base]
    named: Named,
    #[base]
    point: Point,
    values: &'a [T; N],
}
#[methods]
impl<'a, T, const N: usize> Label<'a, T, N>
where
    T: Copy,
{
    const LIMIT: usize = N;
    #[overrides]
    fn name(&self) -> &str {
        direct!(self.named.name())
    }
}

// ---
#[class(unsafe(extern), name = "net::Listener", crate = vtable_rt)]
struct Listener {
    #[cfg(all())]
    backlog: i32,
}
#[methods]
impl Listener {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[cfg_attr(all(), virt(stdcall))]
    fn opened(&self, port: u16) -> bool;
    #[cfg(any())]
    #[virt]
    fn closed(&self);
    #[link_name = "stop"]
    #[method(name = "halt")]
    fn stop(&self, code: i32);
}
