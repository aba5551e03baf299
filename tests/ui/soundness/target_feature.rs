use vtable_rt::prelude::*;

#[class]
struct Kernel {}

#[methods]
impl Kernel {
    #[virt]
    #[target_feature(enable = "avx2")]
    fn run(&self) {}
}

fn main() {}
