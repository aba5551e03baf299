use vtable_rt::prelude::*;

#[class(export)]
struct Nameless {}

#[methods]
impl Nameless {}

#[class(export, unsafe(extern), name = "Theirs")]
struct Theirs {}

#[methods]
impl Theirs {}

#[class(name = "Kept")]
struct Kept {}

#[methods]
impl Kept {}

#[class(export, name = "Derived")]
struct Derived {
    #[base]
    kept: Kept,
}

#[methods]
impl Derived {}

#[class(export, name = "Twice")]
struct Twice {}

#[methods]
impl Twice {
    pub fn new(_size: u32) -> impl Ctor<Self> {
        ctor!(Self {})
    }
    pub fn with_id(_id: u32) -> impl Ctor<Self> {
        ctor!(Self {})
    }
}

fn main() {}
