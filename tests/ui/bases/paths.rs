use vtable_rt::prelude::*;

mod shapes {
    pub struct Plain;
}

#[class]
struct Qualified {
    #[base]
    plain: shapes::Plain,
}
#[methods]
impl Qualified {}

#[class]
struct Shape {}
#[methods]
impl Shape {}

type Alias = Shape;

#[class]
struct Aliased {
    #[base]
    shape: Alias,
}
#[methods]
impl Aliased {}

fn main() {
    #[class]
    struct Local {
        #[base]
        number: u32,
    }
    #[methods]
    impl Local {}
}
