//! The classes of `library.cpp`, and subclasses of them.

use vtable_rt::prelude::*;

#[class(unsafe(extern), struct, name = "Top")]
pub struct Top {}

#[methods]
impl Top {
    #[virt]
    pub fn top(&self) -> i32 {
        1
    }
}

#[class(unsafe(extern), struct, name = "Left")]
pub struct Left {
    #[base]
    parent: Top,
}

#[methods]
impl Left {}

#[class(unsafe(extern), struct, name = "Right")]
pub struct Right {
    #[base]
    parent: Top,
}

#[methods]
impl Right {}

#[class(unsafe(extern), struct, name = "Side")]
pub struct Side {}

#[methods]
impl Side {
    #[virt]
    fn drop(&self) {}
    #[virt]
    pub fn side(&self) -> i32 {
        2
    }
}

#[class(unsafe(extern), struct, name = "Whole")]
pub struct Whole {
    #[base]
    left: Left,
    #[base]
    right: Right,
    #[base]
    third: Side,
}

#[methods]
impl Whole {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self {
            left: ctor!(Left { parent: ctor!(Top {}) }),
            right: ctor!(Right { parent: ctor!(Top {}) }),
            third: ctor!(Side {}),
        })
    }
}

#[class(struct, name = "Leaf")]
pub struct Leaf {
    #[base]
    pub whole: Whole,
}

#[methods]
impl Leaf {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { whole: Whole::new() })
    }
    #[overrides]
    pub fn side(&self) -> i32 {
        3
    }
}

/// C++ does not know it.
#[class]
pub struct Nameless {
    #[base]
    pub whole: Whole,
}

#[methods]
impl Nameless {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { whole: Whole::new() })
    }
}

#[class(struct, name = "Point")]
pub struct Point {
    pub x: i32,
}

#[methods]
impl Point {
    pub fn new(x: i32) -> impl Ctor<Self> {
        ctor!(Self { x })
    }
}

#[class(struct, name = "Wide")]
#[repr(align(64))]
pub struct Wide {
    pub x: i32,
}

#[methods]
impl Wide {
    pub fn new(x: i32) -> impl Ctor<Self> {
        ctor!(Self { x })
    }
}
