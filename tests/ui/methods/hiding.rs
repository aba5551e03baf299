use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    fn area(&self) -> u32;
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
    fn drop(&self) {}
    fn area(&self) -> u32 {
        4
    }
    #[virt]
    fn sides(&self) -> u32 {
        4
    }
}

#[class]
struct Tile {
    #[base]
    square: Square,
}
#[methods]
impl Tile {
    #[overrides]
    fn area(&self) -> u32 {
        direct!(self.square.area())
    }
}

fn main() {
    Owned::new(ctor!(Square { shape: ctor!(Shape {}) })).area();
}
