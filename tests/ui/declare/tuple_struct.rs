use vtable_rt::prelude::*;

#[class]
struct Shape(u32);
#[methods]
impl Shape {
    #[virt]
    fn area(&self) -> u32 {
        self.0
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

fn area_of(square: &Square) -> u32 {
    square.shape.area()
}

fn main() {}
