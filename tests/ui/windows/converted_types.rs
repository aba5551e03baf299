use vtable_rt::prelude::*;

include!("platform.in");

#[class(crate = mingw, abi = "msvc")]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn rename(&self, _name: String) {}
    #[virt]
    fn bytes(&self) -> Vec<u8> {
        Vec::new()
    }
}

#[class(crate = mingw)]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {
    #[overrides]
    fn rename(&self, _name: String) {}
}

fn main() {}
