use vtable_rt::prelude::*;

#[repr(C)]
struct Underived {
    x: i32,
}

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn rename(&self, _name: String) {}
    #[virt]
    fn name(&self) -> &str {
        ""
    }
    #[virt]
    fn origin(&self) -> Underived {
        Underived { x: 0 }
    }
    #[virt]
    fn callback(&self, _callback: fn()) {}
}

#[class]
struct Square {
    #[base]
    shape: Shape,
}
#[methods]
impl Square {
    #[overrides]
    fn rename(&self, _name: String) {}
}

fn main() {
    Owned::new(ctor!(Square { shape: ctor!(Shape {}) })).rename(String::new());
}
