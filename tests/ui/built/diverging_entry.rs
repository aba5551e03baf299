use vtable_rt::prelude::*;

#[class]
struct Top {
    bytes: [u8; 64],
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
struct Holder<T> {
    value: T,
    count: u8,
}

// A field of type `T` has no room for a virtual base.
#[methods]
impl Holder<Left> {
    #[allow(unreachable_code)]
    fn new() -> impl Ctor<Self> {
        ctor!(Self { value: ctor!(Left { top: ctor!(Top { bytes: [0; 64] }) }), count: todo!() })
    }
}

fn main() {
    Owned::new(Holder::new());
}
