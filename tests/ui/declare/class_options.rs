use vtable_rt::prelude::*;

#[class(finl)]
struct Misspelt {}
#[methods]
impl Misspelt {}

#[class(polymorphic, send, send, final = true, stdcall, cdecl)]
struct Several {}
#[methods]
impl Several {}

#[class(extern)]
struct Unpromised {}
#[methods]
impl Unpromised {}

#[class(unsafe, name, abi = "gnu", crate = "vtable_rt")]
struct Values {}
#[methods]
impl Values {}

#[class(name = "Vector<int;")]
struct Template {}
#[methods]
impl Template {}

#[class(name = "Holder")]
struct Named<T> {
    value: T,
}
#[methods]
impl<T> Named<T> {}

#[class(unsafe(extern))]
struct Foreign<T> {
    value: T,
}
#[methods]
impl<T> Foreign<T> {}

#[class(abi = "msvc")]
struct Microsoft {}
#[methods]
impl Microsoft {}

fn main() {
    Owned::new(ctor!(Several {}));
}
