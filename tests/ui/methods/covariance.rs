use vtable_rt::prelude::*;

#[class]
struct Node {}

#[methods]
impl Node {
    #[virt]
    fn next(&self, _skip: u8) -> *const Node {
        self
    }
}

#[class]
struct Stranger {}

#[methods]
impl Stranger {}

#[class]
struct Unrelated {
    #[base]
    node: Node,
}

#[methods]
impl Unrelated {
    #[overrides]
    fn next(&self, _skip: u8) -> *const Stranger {
        std::ptr::null()
    }
}

#[class]
struct OtherParameter {
    #[base]
    node: Node,
}

#[methods]
impl OtherParameter {
    #[overrides]
    fn next(&self, _skip: u64) -> *const Self {
        self
    }
}

#[class]
struct Generic<T> {
    #[base]
    node: Node,
    value: T,
}

#[methods]
impl<T> Generic<T> {
    #[overrides]
    fn next(&self, _skip: u8) -> *const Self {
        self
    }
}

fn main() {}
