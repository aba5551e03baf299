use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {}

/// A class as a future version might describe it.
mod future {
    pub(crate) type Shape = super::Shape;

    macro_rules! carrier {
        ([$runtime:tt $gate:ident] $($request:tt)*) => {
            use vtable_rt::__private::discard as $gate;
            vtable_rt::__private::with_target! { [] "vtable 999" $($request)* }
        };
    }
    pub(crate) use carrier as Shape;
}

#[class]
struct Square {
    #[base]
    shape: future::Shape,
}
#[methods]
impl Square {
    #[overrides]
    fn area(&self) {}
}

fn main() {}
