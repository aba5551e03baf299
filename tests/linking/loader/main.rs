//! Loads each build of `library.cpp` that the arguments name, and trades objects with it.

mod classes;
#[cfg(windows)]
mod imported;

use classes::{Leaf, Nameless, Point, Right, Side, Whole, Wide};
use std::{
    alloc::{GlobalAlloc, Layout, System},
    ffi::{CStr, CString, c_char, c_void},
    mem,
};
use vtable_rt::{prelude::*, type_name};

/// Its memory is no start of a block, so C++ crashes if it frees any.
struct Shifted;

#[global_allocator]
static ALLOCATOR: Shifted = Shifted;

const SHIFT: usize = 256;

fn widened(layout: Layout) -> Layout {
    Layout::from_size_align(layout.size() + SHIFT, layout.align()).unwrap()
}

// SAFETY: `System` does the work, and nothing here is aligned to more than the shift.
unsafe impl GlobalAlloc for Shifted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not zero.
        unsafe { System.alloc_zeroed(widened(layout)) }.wrapping_add(SHIFT)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: this undoes `alloc`.
        unsafe { System.dealloc(memory.wrapping_sub(SHIFT), widened(layout)) }
    }
}

unsafe extern "system" {
    #[cfg_attr(windows, link_name = "LoadLibraryA")]
    fn dlopen(path: *const c_char, #[cfg(unix)] flags: i32) -> *mut c_void;
    #[cfg_attr(windows, link_name = "GetProcAddress")]
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

struct Library(*mut c_void);

impl Library {
    fn open(path: &str) -> Self {
        #[cfg(unix)]
        const NOW_AND_LOCAL: i32 = 2;
        let name = CString::new(path).unwrap();
        // SAFETY: the path is a C string.
        let handle = unsafe {
            dlopen(
                name.as_ptr(),
                #[cfg(unix)]
                NOW_AND_LOCAL,
            )
        };
        assert!(!handle.is_null(), "cannot load {path}");
        Self(handle)
    }

    /// Calls a function of `library.cpp`, if this build has it. Each takes at most one pointer.
    fn call<T, R>(&self, name: &CStr, argument: *const T) -> Option<R> {
        // SAFETY: the library stays loaded.
        let address = unsafe { dlsym(self.0, name.as_ptr()) };
        // SAFETY: this program gives each function its signature.
        let function: Option<extern "C" fn(*const T) -> R> = unsafe { mem::transmute(address) };
        Some(function?(argument))
    }

    fn owned<T, R: Class>(&self, name: &CStr, argument: *const T) -> Owned<R> {
        // SAFETY: the function returns a new object.
        unsafe { Owned::from_raw(self.call(name, argument).unwrap()) }
    }
}

fn check_calls_and_deletion(library: &Library) {
    let leaf = Owned::into_raw(Owned::upcast::<Side>(Owned::new(Leaf::new())));
    assert_eq!(library.call(c"call_side", leaf), Some(3));
    assert_eq!(library.call(c"global_delete", leaf), Some(()));
    let nameless = Owned::into_raw(Owned::upcast::<Side>(Owned::new(Nameless::new())));
    assert_eq!(library.call(c"global_delete", nameless), Some(()));
    let point = Owned::into_raw(Owned::new(Point::new(1)));
    assert_eq!(library.owned::<_, Point>(c"replace_point", point).x, 2);
    let wide = Owned::into_raw(Owned::new(Wide::new(1)));
    assert!(wide.is_aligned());
    assert_eq!(library.owned::<_, Wide>(c"replace_wide", wide).x, 2);
}

fn check_casts(library: &Library) {
    stack!(let leaf = Leaf::new());
    stack!(let nameless = Nameless::new());
    let theirs: Owned<Side> = library.owned(c"new_whole", std::ptr::null::<()>());
    let found =
        (theirs.dynamic_cast::<Whole>().is_some(), theirs.dynamic_cast::<Right>().is_some());
    assert!(theirs.dynamic_cast::<Leaf>().is_none());
    if let Some(agreements) = library.call::<Whole, i32>(c"casts_like_leaf", &*leaf.whole) {
        assert_eq!(agreements, 17);
        assert_eq!(library.call::<Whole, i32>(c"casts_like_whole", &*nameless.whole), Some(17));
        // Three of the casts are to `Leaf`.
        assert_eq!(library.call::<Whole, i32>(c"casts_like_leaf", &*nameless.whole), Some(14));
        assert_eq!((found, type_name(&theirs).as_deref()), ((true, true), Some("Whole")));
        print!("rtti ");
    } else {
        assert_eq!((found, type_name(&theirs)), ((false, false), None));
        assert!(dump(&theirs).contains("without RTTI"));
        print!("bare ");
    }
}

fn main() {
    #[cfg(windows)]
    imported::check();
    let libraries: Vec<_> = std::env::args().skip(1).map(|path| Library::open(&path)).collect();
    for library in &libraries {
        check_calls_and_deletion(library);
        check_casts(library);
    }
}
