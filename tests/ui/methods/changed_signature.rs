use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn scale(&self, _factor: f64) {}
    #[virt]
    fn area(&self) -> f64 {
        0.0
    }
    #[virt]
    fn shift(&self, _x: i32, _y: i32) {}
}

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {
    #[overrides]
    fn scale(&self, _factor: f32) {}
    #[overrides]
    fn area(&self) -> u32 {
        0
    }
    #[overrides]
    fn shift(&self, _x: i32) {}
}

#[class]
struct Tile {
    #[base]
    square: Square,
}
#[methods]
impl Tile {
    #[overrides]
    fn scale(&self, _factor: f64) {}
}

fn main() {
    Owned::new(ctor!(Square { shape: ctor!(Shape {}) })).area();
}
