use vtable_rt::{Base, prelude::*};

#[class]
struct Large {
    bytes: [u8; 32],
}

#[methods]
impl Large {}

#[class]
struct Owner {
    #[base]
    large: Large,
}

#[methods]
impl Owner {}

#[class]
struct Forged {
    handle: Base<Large, Owner, 0>,
}

#[methods]
impl Forged {}

fn main() {
    Owned::new(ctor!(Forged { handle: ctor!(Large { bytes: [0; 32] }) }));
}
