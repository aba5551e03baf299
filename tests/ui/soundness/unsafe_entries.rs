use vtable_rt::prelude::*;

unsafe fn risky() -> u32 {
    0
}

#[class]
struct Shape {
    id: u32,
}
#[methods]
impl Shape {
    fn new(id: u32) -> impl Ctor<Self> {
        ctor!(Self { id })
    }
    fn in_entry() -> impl Ctor<Self> {
        ctor!(Self { id: risky() })
    }
}

fn main() {
    stack!(let _shape = Shape::new(risky()));
    try_stack!(let _shape = Shape::new(risky()));
}
