use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {}

fn main() {
    #[class]
    struct Shape {}
    #[methods]
    impl Shape {}
}
