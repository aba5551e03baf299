use vtable_rt::prelude::*;

#[class]
struct Store {}
#[methods]
impl Store {
    #[virt]
    fn keep(&self, _value: &u8) {}
    #[virt]
    fn forever(&self) -> &'static u8 {
        &0
    }
    #[virt]
    fn pick<'a>(&self, value: &'a u8) -> &'a u8 {
        value
    }
}

#[class]
struct Cache {
    #[base]
    store: Store,
    own: u8,
}
#[methods]
impl Cache {
    #[overrides]
    fn keep(&self, _value: &'static u8) {}
    #[overrides]
    fn forever(&self) -> &u8 {
        &self.own
    }
    #[overrides]
    fn pick(&self, _value: &u8) -> &u8 {
        &self.own
    }
}

#[class]
struct Borrowing<'a> {
    #[base]
    store: Store,
    kept: std::cell::Cell<&'a u8>,
}
#[methods]
impl<'a> Borrowing<'a> {
    #[overrides]
    fn keep(&self, value: &'a u8) {
        self.kept.set(value)
    }
    #[overrides]
    fn forever(&self) -> &'a u8 {
        self.kept.get()
    }
}

fn main() {}
