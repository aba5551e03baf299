//! Casts across an object that has each form of `type_info`: in C++ if that is linked.

use vtable_rt::prelude::*;

#[class(struct, name = "Left")]
struct Left {}

#[methods]
impl Left {
    #[virt]
    fn left(&self) -> i32 {
        1
    }
}

#[class(struct, name = "Right")]
struct Right {}

#[methods]
impl Right {
    #[virt]
    fn right(&self) -> i32 {
        2
    }
}

#[class]
struct Both {
    #[base]
    first: Left,
    #[base]
    second: Right,
}

#[methods]
impl Both {
    #[overrides]
    fn right(&self) -> i32 {
        3
    }
}

#[class]
struct Below {
    #[base]
    both: Both,
}

#[methods]
impl Below {}

#[cfg(feature = "cpp")]
unsafe extern "C" {
    safe fn cast_and_call(left: &Left) -> i32;
}

#[cfg(not(feature = "cpp"))]
fn cast_and_call(left: &Left) -> i32 {
    left.dynamic_cast::<Right>().unwrap().right()
}

fn main() {
    let both = ctor!(Both { first: ctor!(Left {}), second: ctor!(Right {}) });
    stack!(let below = ctor!(Below { both }));
    print!("{}", cast_and_call(below));
}
