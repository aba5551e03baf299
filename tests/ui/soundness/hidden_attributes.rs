#![allow(unused_variables)]

use vtable_rt::prelude::*;

#[class]
struct Kernel {}

#[methods]
impl Kernel {
    #[virt]
    fn inner(&self) {
        #![target_feature(enable = "avx2")]
    }
    #[virt]
    #[r#target_feature(enable = "avx2")]
    fn raw(&self) {}
    #[virt]
    fn shifted(&self, #[r#cfg(false)] number: usize, _byte: &u8) {}
}

fn main() {}
