use vtable_rt::prelude::*;

#[class]
struct Node<'a> {
    text: &'a str,
}
#[methods]
impl<'a> Node<'a> {}

#[class]
struct Leaf<'a> {
    #[base]
    node: Node<'a>,
}
#[methods]
impl<'a> Leaf<'a> {}

#[class]
struct Source {}
#[methods]
impl Source {
    #[virt(pure)]
    fn stored(&self) -> &Node<'static>;
    #[virt(pure)]
    fn lent(&self) -> &Node<'static>;
    #[virt(pure)]
    fn given<'b>(&self, byte: &'b u8) -> &Node<'static>;
}

#[class]
struct Tree<'a> {
    #[base]
    source: Source,
    leaf: &'a Leaf<'a>,
}
#[methods]
impl<'a> Tree<'a> {
    #[overrides]
    fn stored(&self) -> &Leaf<'a> {
        self.leaf
    }
    #[overrides]
    fn lent(&self) -> &Leaf<'_> {
        loop {}
    }
    #[overrides]
    fn given<'b>(&self, _byte: &'b u8) -> &Leaf<'b> {
        loop {}
    }
}

fn main() {}
