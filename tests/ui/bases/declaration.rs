use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn area(&self) {}
}

#[class]
struct Private {
    #[base(private)]
    shape: Shape,
}
#[methods]
impl Private {}

#[class]
struct Late {
    id: u32,
    #[base]
    shape: Shape,
}
#[methods]
impl Late {}

#[class]
struct Borrowed {
    #[base]
    shape: &'static Shape,
}
#[methods]
impl Borrowed {
    fn new(shape: &'static Shape) -> impl Ctor<Self> {
        ctor!(Self { shape })
    }
    #[overrides]
    fn area(&self) {
        self.shape.area()
    }
}

#[class]
struct Itself {
    #[base]
    itself: Itself,
}
#[methods]
impl Itself {}

#[class]
struct Mixin<T> {
    #[base]
    base: T,
}
#[methods]
impl<T> Mixin<T> {}

#[class]
struct Twice {
    #[base]
    first: Shape,
    #[base]
    second: Shape,
}
#[methods]
impl Twice {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { first: ctor!(Shape {}), second: ctor!(Shape {}) })
    }
    #[overrides]
    fn area(&self) {
        direct!(self.second.area())
    }
}

fn main() {
    Owned::new(Twice::new()).area();
    Owned::new(ctor!(Late { shape: ctor!(Shape {}), id: 1 })).area();
}
