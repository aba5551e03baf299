use vtable_rt::prelude::*;

#[class]
struct Top {}
#[methods]
impl Top {}

#[class]
struct Left {
    #[base]
    top: Top,
}
#[methods]
impl Left {}

#[class]
struct Right {
    #[base]
    top: Top,
}
#[methods]
impl Right {}

#[class]
struct Both {
    #[base]
    left: Left,
    #[base]
    right: Right,
}
#[methods]
impl Both {}

fn ambiguous(both: &Both) {
    both.upcast::<Top>();
}

fn unrelated(left: &Left) {
    left.upcast::<Right>();
}

fn without_virtual_destructor(both: Owned<Both>) {
    Owned::upcast::<Left>(both);
}

fn main() {}
