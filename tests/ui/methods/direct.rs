use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    fn area(&self) -> u32;
    fn label(&self) {}
}

fn misuse(shape: &Shape) {
    direct!(shape.area());
    direct!(shape.area() + 1);
    direct!(shape.drop());
    direct!(shape.label());
    direct!();
}

fn main() {}
