use vtable_rt::prelude::*;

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

fn main() {
    Owned::new(Shape::new()).area();
}
