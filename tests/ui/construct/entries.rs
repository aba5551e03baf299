use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {}

#[class]
struct Square {
    #[base]
    shape: Shape,
    side: u32,
}
#[methods]
impl Square {
    fn missing(side: u32) -> impl Ctor<Self> {
        ctor!(Self { side })
    }
    fn misspelt() -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}), sied: 1 })
    }
    fn extra() -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}), side: 1, colour: 2 })
    }
    fn twice() -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}), side: 1, side: 2 })
    }
    fn wrong_type() -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}), side: "one" })
    }
    fn value_for_base() -> impl Ctor<Self> {
        ctor!(Self { shape: 1_u8, side: 1 })
    }
}

fn main() {
    Owned::new(Square::missing(1));
}
