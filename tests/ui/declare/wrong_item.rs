use vtable_rt::prelude::*;

#[class]
enum Colour {
    Red,
}
#[methods]
impl Colour {
    #[virt]
    fn code(&self) -> u32 {
        0
    }
}

#[class]
fn function() {}

#[methods]
struct NotABlock;

#[class]
struct Shape {}
#[methods(final)]
impl Shape {}

#[methods]
impl std::fmt::Display for Shape {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}

fn main() {
    function();
    Colour::Red.code();
}
