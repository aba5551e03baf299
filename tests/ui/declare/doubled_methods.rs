use vtable_rt::prelude::*;

#[class]
struct Shape {
    id: u32,
}
#[methods]
impl Shape {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { id: 1 })
    }
    #[virt]
    fn area(&self) -> u32 {
        self.id
    }
}
#[methods]
impl Shape {
    #[virt]
    fn sides(&self) -> u32 {
        0
    }
}

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {
    #[overrides]
    fn area(&self) -> u32 {
        4
    }
}

fn main() {
    Owned::new(Shape::new()).sides();
}
