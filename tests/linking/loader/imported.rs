//! A class whose table and static data are in a DLL.

use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn call_exported(object: &Exported) -> i32;
}

#[class(unsafe(extern), struct, dllimport, name = "Exported")]
struct Exported {}

#[methods]
impl Exported {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn first(&self) -> i32;
    #[virt]
    fn second(&self) -> i32;
    #[method(data)]
    #[cfg_attr(target_env = "gnu", link_name = "_ZN8Exported5countE")]
    #[cfg_attr(target_env = "msvc", link_name = "?count@Exported@@2HA")]
    fn count() -> *mut i32;
}

#[class]
struct Heir {
    #[base]
    exported: Exported,
}

#[methods]
impl Heir {
    #[overrides]
    fn first(&self) -> i32 {
        direct!(self.exported.first()) + 6
    }
}

pub fn check() {
    stack!(let heir = ctor!(Heir { exported: Exported::new() }));
    assert_eq!(call_exported(heir), 72);
    // SAFETY: there is no other thread.
    assert_eq!(unsafe { *Exported::count() }, 41);
    print!("imported ");
}
