use vtable_rt::prelude::*;

include!("platform.in");

#[class]
struct Native {}
#[methods]
impl Native {}

#[class(crate = mingw, abi = "msvc")]
struct Foreign {
    #[base]
    native: Native,
}
#[methods]
impl Foreign {}

fn main() {}
