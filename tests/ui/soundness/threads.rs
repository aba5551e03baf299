use vtable_rt::prelude::*;

use std::{cell::Cell, rc::Rc};

// Keeps rustc from quoting the standard library on the way to the reason.
trait Sendable {}
#[diagnostic::do_not_recommend]
impl<T: Send> Sendable for T {}

fn send(_: impl Sendable) {}

#[class]
struct Unmarked {
    shared: Rc<u8>,
}
#[methods]
impl Unmarked {}

#[class]
struct Empty {}
#[methods]
impl Empty {}

#[class(send, sync)]
struct Task {}
#[methods]
impl Task {}

#[class]
struct Job {
    #[base]
    task: Task,
    pointer: std::sync::MutexGuard<'static, u8>,
    count: Cell<u8>,
}
#[methods]
impl Job {}

#[class(send)]
struct Mixed {
    #[base]
    unmarked: Unmarked,
}
#[methods]
impl Mixed {}

#[class(send)]
struct Holder<T> {
    value: T,
}
#[methods]
impl<T> Holder<T> {}

fn main() {
    send(Owned::new(ctor!(Task {})));
    send(Owned::new(ctor!(Empty {})));
}
