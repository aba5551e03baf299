use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn draw(&self) {}
}

fn main() {
    stack!(let shape = ctor!(Shape {}));
    unsafe { vtables(shape)[0].slots[0].function::<u8>() };
}
