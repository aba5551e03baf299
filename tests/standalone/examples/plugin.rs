//! A plug-in for `tests/host.cpp`.

use objects::prelude::*;

#[class(crate = objects, unsafe(extern), name = "host::Plugin")]
struct Plugin {}

#[methods]
impl Plugin {
    #[virt]
    fn drop(&self) {}
}

#[class(crate = objects, unsafe(extern), name = "host::Versioned")]
struct Versioned {}

#[methods]
impl Versioned {
    #[virt(pure)]
    fn version(&self) -> i32;
}

#[class(crate = objects)]
struct Ours {
    #[base]
    plugin: Plugin,
    #[base]
    versioned: Versioned,
}

#[methods]
impl Ours {
    #[overrides]
    fn version(&self) -> i32 {
        7
    }
}

#[no_mangle]
extern "C" fn create_plugin() -> *mut Plugin {
    let ours = Owned::new(ctor!(Ours { plugin: ctor!(Plugin {}), versioned: ctor!(Versioned {}) }));
    Owned::into_raw(Owned::upcast(ours))
}
