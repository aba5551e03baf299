use vtable_rt::prelude::*;

mod other {
    use vtable_rt::prelude::*;

    #[class]
    pub struct Pair<T> {
        pub first: u64,
        pub second: T,
    }
    #[methods]
    impl Pair<u8> {}
}

#[class]
struct Pair<T> {
    first: u64,
    second: T,
}
#[methods]
impl other::Pair<u16> {
    #[virt]
    fn needs_a_vptr(&self) {}
}

fn main() {
    Owned::new(ctor!(other::Pair<u16> { first: 0, second: 0 }));
}
