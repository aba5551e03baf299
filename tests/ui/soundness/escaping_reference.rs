use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {}

fn from_body() {
    let mut escaped = None;
    Owned::new(ctor!(Shape {}).then(|this| escaped = Some(this)));
}

fn from_stack() -> &'static Shape {
    stack!(let shape = ctor!(Shape {}));
    shape
}

fn from_owned() -> &'static Shape {
    let shape = Owned::new(ctor!(Shape {}));
    shape.upcast::<Shape>()
}

fn main() {}
