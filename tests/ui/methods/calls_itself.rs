use vtable_rt::prelude::*;

#[class]
struct Shape {}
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
    fn sides(&self) -> u32 {
        self.shape.sides() + 4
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
    fn sides(&self) -> u32 {
        self.square.shape.sides()
    }
}

fn main() {}
