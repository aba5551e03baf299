use vtable_rt::{prelude::*, shadow};

#[class]
struct Left {}

#[methods]
impl Left {
    #[virt]
    fn side(&self) {}
    #[virt]
    fn this(&self) -> &Left {
        self
    }
}

#[class]
struct Right {}

#[methods]
impl Right {
    #[virt]
    fn side(&self) {}
}

#[class]
struct Both {
    #[base]
    left: Left,
    #[base]
    right: Right,
}

#[methods]
impl Both {
    #[overrides]
    fn this(&self) -> &Both {
        self
    }
}

struct Spy;

#[shadow(Both)]
impl Spy {
    #[overrides]
    fn side(&self, _: &Both) {}
    #[overrides]
    fn this(&self, both: &Both) -> &Both {
        both
    }
}

#[shadow]
impl Spy {}

#[shadow(Both)]
struct Misplaced;

struct Plain;

#[shadow(Plain)]
impl Spy {}

fn main() {}
