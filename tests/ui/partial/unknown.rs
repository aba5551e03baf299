use vtable_rt::prelude::*;

macro_rules! classes {
    ($($base:ident($($options:tt)*) => $derived:ident;)*) => {$(
        #[class(unsafe(extern), $($options)*)]
        struct $base {}

        #[methods]
        impl $base {
            #[virt(slot = 3)]
            fn hit(&self);
        }

        #[class]
        struct $derived {
            #[base]
            base: $base,
        }

        #[methods]
        impl $derived {}
    )*};
}

classes! {
    NoSize(name = "NoSize", slots = 9) => First;
    NoLength(name = "NoLength", size = 8) => Second;
    NoTable(size = 8, slots = 9) => Third;
}

#[class(unsafe(extern))]
struct Shared {
    #[base(virtual)]
    base: NoLength,
}

#[methods]
impl Shared {}

#[class(unsafe(extern), name = "Foe")]
struct Foe {
    #[base]
    base: NoLength,
}

#[methods]
impl Foe {}

#[class(unsafe(extern), name = "Interface", size = 8, slots = 3)]
struct Interface {}

#[methods]
impl Interface {
    #[virt]
    fn drop(&self);
    #[virt(pure)]
    fn run(&self);
}

#[class]
struct Undying {
    #[base]
    base: Interface,
}

#[methods]
impl Undying {}

fn original(foe: &Foe) {
    direct!(foe.hit());
}

fn main() {
    Owned::new(ctor!(NoSize {}));
    stack!(let _object = ctor!(NoTable {}));
}
