use vtable_rt::prelude::*;

#[class(final)]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn area(&self) -> u32 {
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
    fn new() -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}) })
    }
    #[overrides]
    fn area(&self) -> u32 {
        direct!(self.shape.area())
    }
}

#[class]
struct Tile {
    #[base]
    square: Square,
}
#[methods]
impl Tile {}

fn main() {
    Owned::new(ctor!(Tile { square: Square::new() })).upcast::<Shape>().area();
}
