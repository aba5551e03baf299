use vtable_rt::prelude::*;

#[class(unsafe(extern), name = "Pool")]
struct Pool {}

#[methods]
impl Pool {
    #[link_name = "pool"]
    unsafe fn operator_new(size: usize) -> *mut u8;
}

#[class(unsafe(extern), name = "Arena")]
struct Arena {}

#[methods]
impl Arena {
    #[link_name = "arena"]
    unsafe fn operator_new(size: usize) -> *mut u8;
}

#[class]
struct Both {
    #[base]
    pool: Pool,
    #[base]
    arena: Arena,
}

#[methods]
impl Both {}

fn main() {
    Owned::new(ctor!(Both { pool: ctor!(Pool {}), arena: ctor!(Arena {}) }));
}
