use vtable_rt::prelude::*;

#[class(unsafe(extern), size = 0x40)]
struct Event {
    #[at(0x10)]
    id: i32,
}

#[methods]
impl Event {}

fn main() {
    stack!(let _event = ctor!(Event { id: 1 }));
}
