//! A plug-in for the editor in `host.cpp`, whose interfaces are in `sdk.h`.
//!
//! ```sh
//! cargo build -p word-count
//! c++ examples/plugin/host.cpp -o target/host && target/host target/debug/libword_count.so
//! ```

use std::{
    cell::Cell,
    ffi::{CStr, CString, c_char},
};
use vtable_rt::prelude::*;

#[class(unsafe(extern), name = "editor::Host")]
struct Host {}

#[methods]
impl Host {
    #[virt(pure)]
    unsafe fn log(&self, text: *const c_char);
    #[virt(pure)]
    unsafe fn insert(&self, text: *const c_char);
}

#[class(unsafe(extern), name = "editor::Plugin")]
struct Plugin {}

#[methods]
impl Plugin {
    #[virt]
    fn drop(&self) {}
    #[virt(pure, const)]
    fn name(&self) -> *const c_char;
}

#[class(unsafe(extern), name = "editor::Listener")]
struct Listener {}

#[methods]
impl Listener {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    unsafe fn inserted(&self, text: *const c_char);
    #[virt(pure, const)]
    fn total(&self) -> u32;
}

#[class]
struct WordCount {
    #[base]
    plugin: Plugin,
    #[base]
    listener: Listener,
    /// The host outlives its plug-ins.
    host: &'static Host,
    words: Cell<u32>,
}

#[methods]
impl WordCount {
    #[overrides]
    fn drop(&self) {
        let farewell = CString::new(format!("counted {} words", self.total())).unwrap_or_default();
        // SAFETY: a C string.
        unsafe { self.host.log(farewell.as_ptr()) }
    }
    #[overrides]
    fn name(&self) -> *const c_char {
        c"word count".as_ptr()
    }
    #[overrides]
    unsafe fn inserted(&self, text: *const c_char) {
        // SAFETY: the host passes a C string.
        let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
        if text == "bye" {
            // The host calls this method again before that call returns.
            // SAFETY: a C string.
            unsafe { self.host.insert(c"Kind regards".as_ptr()) }
        }
        self.words.set(self.words.get() + text.split_whitespace().count() as u32);
    }
    #[overrides]
    fn total(&self) -> u32 {
        self.words.get()
    }
}

#[unsafe(no_mangle)]
extern "C" fn create_plugin(host: &'static Host) -> *mut Plugin {
    let plugin = Owned::new(ctor!(WordCount {
        plugin: ctor!(Plugin {}),
        listener: ctor!(Listener {}),
        host,
        words: Cell::new(0),
    }));
    Owned::into_raw(Owned::upcast(plugin))
}
