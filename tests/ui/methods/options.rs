use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt(pur)]
    fn misspelt(&self);
    #[virt(pure, final)]
    fn never(&self);
    #[virt(name = "")]
    fn unnamed(&self) {}
    #[virt = "pure"]
    fn assigned(&self) {}
    #[virt]
    #[overrides]
    fn both(&self) {}
    #[method]
    #[virt]
    fn neither(&self) {}
    #[virt]
    fn twice(&self) {}
    #[virt]
    fn twice(&self, _again: u8) {}
    #[virt(rust)]
    fn drop(&self) {}
}

#[class]
struct Other {}
#[methods]
impl Other {
    #[virt]
    fn drop(&self) -> bool {
        true
    }
}

fn main() {}
