use vtable_rt::prelude::*;

#[class]
struct Node {}
#[methods]
impl Node {
    #[virt(pure)]
    fn forever(&self) -> &'static Node;
    #[virt(pure)]
    fn keep(&self, value: &u8) -> &Node;
    #[virt(pure)]
    fn valid(&self) -> &Node;
    #[virt(pure)]
    fn safe(&self) -> &Node;
}

#[class]
struct Leaf {
    #[base]
    node: Node,
}
#[methods]
impl Leaf {
    #[overrides]
    fn forever(&self) -> &Leaf {
        self
    }
    #[overrides]
    fn keep(&self, _value: &'static u8) -> &Leaf {
        self
    }
    #[overrides]
    fn valid(&self) -> *const Leaf {
        std::ptr::null()
    }
    #[overrides]
    unsafe fn safe(&self) -> &Leaf {
        self
    }
}

fn main() {}
