use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {}

#[class]
struct Square {
    #[base]
    shape: Shap,
}
#[methods]
impl Square {}

fn main() {}
