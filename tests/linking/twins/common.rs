//! What the program and both libraries link, each a copy of its own.

use vtable_rt::prelude::*;

#[class(export, name = "Node")]
pub struct Node {}

#[methods]
impl Node {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub fn version(&self) -> u8;
}

#[class]
pub struct Shared {
    #[base]
    node: Node,
    version: Box<u8>,
}

#[methods]
impl Shared {
    pub fn new(version: u8) -> impl Ctor<Self> {
        ctor!(Self { node: ctor!(Node {}), version: Box::new(version) })
    }
    #[overrides]
    fn version(&self) -> u8 {
        *self.version
    }
}
