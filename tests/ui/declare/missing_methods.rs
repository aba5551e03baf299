use vtable_rt::prelude::*;

#[class]
struct Shape {
    id: u32,
}

fn id_of(shape: &Shape) -> u32 {
    shape.id
}

fn main() {
    id_of(&Owned::new(ctor!(Shape { id: 1 })));
}
