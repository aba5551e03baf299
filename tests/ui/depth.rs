//! A long chain of bases builds with the default recursion limit in the order that nests rustc's
//! queries deepest: each class before its base.

use vtable_rt::prelude::*;

/// Derives each class of the first list from that of the second.
macro_rules! chain {
    ($($class:ident)*; $($base:ident)*) => {$(
        #[class]
        struct $class {
            #[base]
            base: $base,
            byte: u8,
        }

        #[methods]
        impl $class {
            fn new() -> impl Ctor<Self> {
                ctor!(Self { base: $base::new(), byte: 0 })
            }
            #[overrides]
            fn depth(&self) -> u32 {
                direct!(self.base.depth()) + 1
            }
        }
    )*};
}

chain! {
    C64 C63 C62 C61 C60 C59 C58 C57 C56 C55 C54 C53 C52 C51 C50 C49 C48 C47 C46 C45 C44 C43 C42
    C41 C40 C39 C38 C37 C36 C35 C34 C33 C32 C31 C30 C29 C28 C27 C26 C25 C24 C23 C22 C21 C20 C19
    C18 C17 C16 C15 C14 C13 C12 C11 C10 C9 C8 C7 C6 C5 C4 C3 C2;

    C63 C62 C61 C60 C59 C58 C57 C56 C55 C54 C53 C52 C51 C50 C49 C48 C47 C46 C45 C44 C43 C42 C41
    C40 C39 C38 C37 C36 C35 C34 C33 C32 C31 C30 C29 C28 C27 C26 C25 C24 C23 C22 C21 C20 C19 C18
    C17 C16 C15 C14 C13 C12 C11 C10 C9 C8 C7 C6 C5 C4 C3 C2 C1
}

#[class]
struct C1 {}

#[methods]
impl C1 {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn depth(&self) -> u32 {
        1
    }
}

fn main() {
    let root = Owned::upcast::<C1>(Owned::new(C64::new()));
    assert_eq!(root.depth(), 64);
    assert_eq!(root.dynamic_cast::<C32>().map(|middle| direct!(middle.depth())), Some(32));
}
