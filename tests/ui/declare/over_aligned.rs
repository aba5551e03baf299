use vtable_rt::prelude::*;

#[repr(align(131072))]
struct Page(u8);

#[class]
struct Paged {
    page: Page,
}
#[methods]
impl Paged {}

fn main() {}
