use vtable_rt::prelude::*;

#[class]
struct Hen {
    #[base]
    egg: Egg,
}
#[methods]
impl Hen {
    #[virt]
    fn lay(&self) {}
}

#[class]
struct Egg {
    #[base]
    hen: Hen,
}
#[methods]
impl Egg {}

fn lay(hen: &Hen) {
    hen.lay();
}

fn main() {}
