//! Method lookup prefers a trait that takes `self` to an inherent method that borrows.

use vtable_rt::prelude::*;

#[class]
struct Shape {
    name: String,
}
#[methods]
impl Shape {}

struct Nothing;

trait Capture: Sized {
    fn place(self) -> Nothing {
        Nothing
    }
}

impl<T> Capture for T {}

fn main() {}
