use std::convert::Infallible;
use vtable_rt::prelude::*;

#[class]
struct Shape {
    id: u32,
}
#[methods]
impl Shape {
    #[allow(unreachable_code)]
    fn new() -> impl Ctor<Self> {
        let success: Result<(), Infallible> = Ok(());
        ctor!(Self { id: return success })
    }
}

fn main() {}
