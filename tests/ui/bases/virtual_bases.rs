use vtable_rt::prelude::*;

#[class]
struct Top {}

#[methods]
impl Top {
    #[virt]
    fn draw(&self) {}
}

#[class]
struct Left {
    #[base(virtual)]
    top: Top,
}

#[methods]
impl Left {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { top: ctor!(Top {}) })
    }
    #[overrides]
    fn draw(&self) {}
}

#[class]
struct Right {
    #[base(virtual)]
    top: Top,
}

#[methods]
impl Right {
    #[overrides]
    fn draw(&self) {}
}

#[class]
struct Undecided {
    #[base]
    left: Left,
    #[base]
    right: Right,
}

#[methods]
impl Undecided {}

// This one has no error of its own.
#[class]
struct Later {
    #[base]
    undecided: Undecided,
}

#[methods]
impl Later {}

#[class]
struct Forgetful {
    #[base]
    left: Left,
}

#[methods]
impl Forgetful {
    fn missing() -> impl Ctor<Self> {
        ctor!(Self { left: Left::new() })
    }
    fn twice() -> impl Ctor<Self> {
        ctor!(Self { virtual Top: ctor!(Top {}), virtual Top: ctor!(Top {}), left: Left::new() })
    }
    fn not_virtual() -> impl Ctor<Self> {
        ctor!(Self { virtual Left: Left::new(), left: Left::new() })
    }
}

#[class(no_vtordisp)]
struct Ours {}

#[methods]
impl Ours {}

fn main() {}
