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

// ---
#[class]
#[derive(Debug)]
struct Node {}
#[methods]
impl Node {
    /// Itself.
    #[virt]
    pub fn itself(&self) -> &Node {
        self
    }
}

#[class]
struct Branch {
    #[base(virtual)]
    node: Node,
}
#[methods]
impl Branch {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { node: ctor!(Node {}) })
    }
    #[overrides]
    pub fn itself(&self) -> &Branch {
        self
    }
}

#[class]
struct Leaf {
    #[base]
    branch: Branch,
}
#[methods]
impl Leaf {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { virtual Node: ctor!(Node {}), branch: Branch::new() })
    }
}

// ---
#[class(export, name = "bank::Token<int, 3>", custom_copy)]
pub struct Token {
    number: u32,
}
#[methods]
impl Token {
    pub fn new(number: u32) -> impl Ctor<Self> {
        ctor!(Self { number })
    }
    #[virt(protected)]
    fn drop(&self) {}
    #[virt]
    fn trade(&self, other: ByValue<Token>) -> impl Ctor<Token> {
        Token::new(other.number)
    }
    #[virt(signature = "_(_&, void*)")]
    fn attach(&self, _parent: &Token, _state: *mut Vec<u8>) {}
    #[method(rust)]
    pub fn label(&self) -> &str {
        ""
    }
}

// ---
#[class(unsafe(extern), name = "game::Actor", size = 64, slots = 9, zeroed, table = resolve(8_usize))]
struct Actor {
    #[at(2 * 8)]
    health: f32,
}
#[methods]
impl Actor {
    #[method(address = resolve(8_usize))]
    fn new() -> impl Ctor<Self>;
    #[virt(slot = 0)]
    fn drop(&self);
    #[virt(slot = resolve(5_usize))]
    fn hit(&self, damage: f32) -> bool;
}

#[class]
struct Boss {
    #[base]
    actor: Actor,
}
#[methods]
impl Boss {
    #[overrides]
    fn hit(&self, damage: f32) -> bool {
        direct!(self.actor.hit(damage))
    }
}

// ---
#[class(unsafe(extern), name = "Log", dllimport, no_vtordisp)]
struct Log {}
#[methods]
impl Log {
    #[virt]
    unsafe fn print(&self, format: *const u8, _: ...);
    #[virt]
    unsafe fn release(this: *mut Self) -> u32;
    #[method(data)]
    #[link_name = "count"]
    fn count() -> *mut i32;
    #[method(static)]
    #[link_name = "open"]
    fn open() -> impl Ctor<Self>;
    #[link_name = "allocate"]
    unsafe fn operator_new(size: usize) -> *mut std::ffi::c_void;
    #[link_name = "release"]
    unsafe fn operator_delete(memory: *mut std::ffi::c_void);
}

#[derive(CppType)]
#[repr(C)]
struct Span {
    length: u32,
}
#[methods(unsafe(extern), crate = vtable_rt)]
impl Span {
    #[method(constructor)]
    #[link_name = "empty"]
    fn empty() -> Self;
    #[link_name = "grow"]
    fn grow(&mut self, by: u32);
}

// ---
#[class]
struct Foe {}
#[methods]
impl Foe {
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn hit(&self, damage: i32) -> i32 {
        damage
    }
}

struct Armour(i32);
#[vtable_rt::shadow(Foe, crate = vtable_rt)]
impl Armour {
    #[overrides]
    fn hit(&self, foe: &Foe, damage: i32) -> i32 {
        vtable_rt::original!(foe.hit(damage - self.0))
    }
}
