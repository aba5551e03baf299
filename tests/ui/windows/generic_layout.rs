use vtable_rt::prelude::*;

include!("platform.in");

#[class(crate = mingw, abi = "msvc")]
struct Plain {
    byte: u8,
}
#[methods]
impl Plain {}

#[class(crate = mingw)]
struct Holder<T> {
    #[base]
    plain: Plain,
    value: T,
}
#[methods]
impl<T> Holder<T> {
    #[virt]
    fn get(&self) {}
}

fn main() {
    layout::<Holder<u128>>();
}
