use vtable_rt::prelude::*;

#[class]
struct Holder<T> {
    value: T,
}
#[methods]
impl Holder<u8> {
    #[virt]
    fn get(&self) -> u8 {
        self.value
    }
}

#[class]
struct Bare<T> {
    value: T,
}
#[methods]
impl Bare {
    #[virt]
    fn get(&self) {}
}

fn main() {}
