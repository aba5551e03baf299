use vtable_rt::prelude::*;

#[class]
struct Left {}
#[methods]
impl Left {
    #[virt(final)]
    fn sealed(&self) {}
    #[virt]
    fn shared(&self) {}
}

#[class]
struct Right {}
#[methods]
impl Right {
    #[virt(rust)]
    fn shared(&self) {}
}

#[class]
struct Both {
    #[base]
    left: Left,
    #[base]
    right: Right,
}
#[methods]
impl Both {
    #[overrides]
    fn sealed(&self) {}
    #[overrides]
    fn shared(&self) {}
}

fn main() {}
