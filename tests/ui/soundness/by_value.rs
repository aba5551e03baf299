use vtable_rt::prelude::*;

#[class]
struct Shape {
    id: u32,
}
#[methods]
impl Shape {}

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {}

fn literal() -> Shape {
    Shape { id: 1 }
}

fn moved(shape: Owned<Shape>) -> Shape {
    *shape
}

fn sliced(square: &Square) -> Shape {
    *square.shape
}

fn swapped(first: Owned<Shape>, second: &mut Shape) {
    std::mem::swap(&mut *first, second);
}

#[class]
struct Visitor {}
#[methods]
impl Visitor {
    #[virt]
    fn by_value(&self, _shape: Shape) {}
    #[virt]
    fn exclusively(&self, _shape: &mut Shape) {}
}

fn main() {}
