use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt(pure)]
    fn area(&self) -> u32;
    fn label(&self) {}
}

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}) })
    }
    #[overrides]
    fn arae(&self) -> u32 {
        4
    }
    #[overrides]
    fn perimeter(&self) -> String {
        String::new()
    }
    #[overrides]
    fn label(&self) {}
    #[overrides]
    fn drop(&self) {}
}

#[class]
struct Tile {
    #[base]
    square: Square,
}
#[methods]
impl Tile {
    #[overrides]
    fn perimeter(&self) -> String {
        String::new()
    }
}

fn main() {
    Owned::new(Square::new()).area();
}
