//! Loads and unloads each build of `reloaded.cpp`, and prints where a cast finds its `Side`.

use std::{
    collections::HashSet,
    ffi::{CString, c_char, c_void},
    ptr,
};
use vtable_rt::prelude::*;

#[class(unsafe(extern), struct, name = "Base")]
struct Base {}

#[methods]
impl Base {
    #[virt]
    fn base(&self) {}
}

#[class(unsafe(extern), struct, name = "Side")]
struct Side {}

#[methods]
impl Side {
    #[virt]
    fn side(&self) {}
}

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    safe fn dlclose(library: *mut c_void) -> i32;
    /// Keeps the runtime loaded, so that nothing else moves between the libraries.
    safe fn __cxa_get_globals();
}

static mut COPY: [usize; 3] = [0; 3];

fn main() {
    const NOW: i32 = 2;
    __cxa_get_globals();
    let mut tables = HashSet::new();
    for path in std::env::args().skip(1) {
        // SAFETY: `reloaded.cpp` has these functions, and the object is last used before `dlclose`.
        unsafe {
            let library = dlopen(CString::new(path).unwrap().as_ptr(), NOW);
            let object: extern "C" fn() -> &'static Base =
                std::mem::transmute(dlsym(library, c"object".as_ptr()));
            let side_of: extern "C" fn(&Base) -> *const Side =
                std::mem::transmute(dlsym(library, c"side_of".as_ptr()));
            let base = object();
            for _ in 0..2 {
                assert_eq!(ptr::from_ref(base.dynamic_cast::<Side>().unwrap()), side_of(base));
            }
            tables.insert(vtables(base)[0].address);

            // A hook's copy of the table lasts as long as the program, but can be rewritten.
            let vptr = ptr::from_ref(base).cast::<*const usize>().cast_mut();
            COPY = vptr.read().sub(2).cast::<[usize; 3]>().read();
            vptr.write((&raw const COPY).cast::<usize>().add(2));
            assert_eq!(ptr::from_ref(base.dynamic_cast::<Side>().unwrap()), side_of(base));

            // So can more copies than the cache has entries.
            let copies = vec![COPY; 20_000];
            for copy in &copies {
                vptr.write(copy.as_ptr().add(2));
                assert_eq!(ptr::from_ref(base.dynamic_cast::<Side>().unwrap()), side_of(base));
            }

            print!("{} ", side_of(base).addr() - ptr::from_ref(base).addr());
            assert_eq!(dlclose(library), 0);
        }
    }
    assert_eq!(tables.len(), 1, "the test needs every table at the same address");
}
