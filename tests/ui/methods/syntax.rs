use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    const SIDES: u32 = 0;
    #[virt]
    fn area(&self) {}
    #[overide]
    fn sides(&self) {}
}

fn main() {
    Owned::new(Shape::new()).area();
}
