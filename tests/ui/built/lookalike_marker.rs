use vtable_rt::prelude::*;

struct PhantomData(bool);

#[class]
struct Marked<T> {
    wide: u64,
    value: T,
    marker: PhantomData,
}
#[methods]
impl<T> Marked<T> {}

fn main() {
    layout::<Marked<u8>>();
}
