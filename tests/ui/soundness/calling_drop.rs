use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    pub fn drop(&self) {}
}

fn destroy(shape: &Shape) {
    shape.drop();
}

fn main() {}
