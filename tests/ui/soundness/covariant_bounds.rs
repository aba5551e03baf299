//! A body may assume what its result type implies, such as `'short: 'long` here.

use vtable_rt::prelude::*;

#[class]
struct Node {}
#[methods]
impl Node {
    #[virt(pure)]
    fn pick<'long, 'short>(&'long self, leaf: &'short Leaf<'short>) -> &'long Node;
}

#[class]
struct Leaf<'a> {
    #[base]
    node: Node,
    text: &'a str,
}
#[methods]
impl<'a> Leaf<'a> {
    #[overrides]
    fn pick<'long, 'short>(&'long self, leaf: &'short Leaf<'short>) -> &'long Leaf<'short> {
        leaf
    }
}

fn main() {}
