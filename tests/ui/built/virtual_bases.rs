use vtable_rt::prelude::*;

#[class]
struct Top {
    value: u64,
}

#[methods]
impl Top {}

#[class]
struct Left {
    #[base(virtual)]
    top: Top,
}

#[methods]
impl Left {}

#[class]
struct Bottom {
    #[base]
    left: Left,
}

#[methods]
impl Bottom {}

fn main() {
    stack!(let _missing = ctor!(Bottom { left: ctor!(Left { top: ctor!(Top { value: 1 }) }) }));
}
