use vtable_rt::prelude::*;

mod first {
    use vtable_rt::prelude::*;
    #[class]
    pub struct Shape {}
    #[methods]
    impl Shape {}
}

#[class]
struct Other {}
#[methods]
impl Other {}

// The alias hides the imported type, but not the macro of the same name.
use first::*;
type Shape = Other;

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {}

fn main() {}
