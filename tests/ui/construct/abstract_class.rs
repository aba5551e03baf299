use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt(pure)]
    fn area(&self) -> u32;
}

#[class]
struct StillAbstract {
    #[base]
    shape: Shape,
}
#[methods]
impl StillAbstract {}

#[class]
struct Frame {
    shape: Shape,
}
#[methods]
impl Frame {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { shape: Shape::new() })
    }
}

fn main() {
    Owned::new(Shape::new()).area();
    stack!(let _shape = Shape::new());
    Owned::new(ctor!(StillAbstract { shape: Shape::new() }));
}
