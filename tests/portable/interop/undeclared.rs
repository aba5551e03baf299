//! Objects that C++ made, of classes that Rust never declared.

use std::ptr;
use vtable_rt::{prelude::*, type_name};

unsafe extern "C" {
    fn undeclared_object(index: i32) -> &'static Known;
    safe fn undeclared_mixed_as_other() -> *const Other;
    safe fn undeclared_shared_as_other() -> *const Other;
    safe fn undeclared_mixed() -> *const u8;
}

#[class(unsafe(extern), struct, name = "undeclared::Known")]
struct Known {}

#[methods]
impl Known {
    #[virt]
    fn known(&self) -> i32;
}

#[class(unsafe(extern), struct, name = "undeclared::Other")]
struct Other {}

#[methods]
impl Other {
    #[virt]
    fn other(&self) -> i32;
}

/// Objects of `Mixed`, `Boxed`, `Shared`, `Secretive` and `Local`.
fn objects() -> [&'static Known; 5] {
    // SAFETY: C++ has that many.
    [0, 1, 2, 3, 4].map(|index| unsafe { undeclared_object(index) })
}

#[test]
fn their_names_are_spelled_as_in_source() {
    let [mixed, boxed, _, _, local] = objects().map(|it| type_name(it).unwrap());
    assert_eq!(mixed, "undeclared::inner::Mixed");
    assert_eq!(boxed, "undeclared::Boxed<undeclared::inner::Mixed, 3>");
    // The ABIs quote the namespace differently.
    assert!(local.starts_with("undeclared::") && local.ends_with("::Local"), "{local}");
    assert!(local.contains("anonymous namespace"), "{local}");
}

#[test]
fn casts_cross_them_to_public_bases() {
    let found = objects().map(|it| it.dynamic_cast::<Other>().map(ptr::from_ref));
    let (mixed, shared) = (undeclared_mixed_as_other(), undeclared_shared_as_other());
    assert_eq!(found, [Some(mixed), None, Some(shared), None, None]);
}

#[test]
fn a_dump_shows_the_class_and_the_declared_slots() {
    let (text, top) = (dump(objects()[0]), undeclared_mixed());
    let heading = format!("C++ object of type undeclared::inner::Mixed at {top:p}");
    assert!(text.starts_with(&heading), "{text}");
    assert!(text.contains(&format!("vptr at offset {}", 2 * size_of::<usize>())), "{text}");
    assert!(text.contains("undeclared::Known::known"), "{text}");
}
