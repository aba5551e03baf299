//! Gives each version's objects to the other. Without arguments they are linked, else loaded.

use common::Node;
use std::ffi::{CString, c_char, c_int};
use vtable_rt::Owned;

type Create = extern "C" fn(usize) -> Option<Owned<Node>>;
type Recognise = extern "C" fn(usize, &Node) -> bool;

/// `RTLD_NOW | RTLD_GLOBAL`, by which the first library's symbols replace the second's.
const GLOBALLY: c_int = 0x102;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut ();
    fn dlsym(library: *mut (), name: *const c_char) -> *mut ();
}

fn load(path: String, version: u8) -> (u8, Create, Recognise) {
    let library = unsafe { dlopen(CString::new(path).unwrap().as_ptr(), GLOBALLY) };
    let [create, recognise] = ["create", "recognise"].map(|name| {
        let name = CString::new(format!("{name}{version}")).unwrap();
        let function = unsafe { dlsym(library, name.as_ptr()) };
        assert!(!library.is_null() && !function.is_null());
        function
    });
    unsafe { (version, std::mem::transmute(create), std::mem::transmute(recognise)) }
}

fn main() {
    let mut versions: Vec<_> =
        std::env::args().skip(1).zip(3..).map(|(path, version)| load(path, version)).collect();
    if versions.is_empty() {
        versions = vec![(1, old::create, old::recognise), (2, new::create, new::recognise)];
    }
    for (maker, create, _) in &versions {
        for (kind, object) in (0..).map_while(|kind| create(kind)).enumerate() {
            assert_eq!(object.version(), *maker, "class {kind}");
            for (asker, _, recognise) in &versions {
                assert_eq!(recognise(kind, &object), asker == maker, "class {kind} of {maker}");
            }
            print!("{kind}");
        }
    }
}
