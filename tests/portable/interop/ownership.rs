//! Objects that free themselves, or that C++ frees behind the table's back. valgrind and
//! AddressSanitizer check each free, and `tests/linking` does so with replaced operators.

use crate::journal::{NoteOnDrop, events, note};
use std::{cell::Cell, ffi::c_void};
use vtable_rt::{Held, Release, prelude::*, upcast_ptr};

#[allow(improper_ctypes, reason = "C++ never reads the label")]
unsafe extern "C" {
    safe fn ownership_new_counted() -> *mut Counted;
    fn ownership_release(object: *mut Counted) -> i32;
    fn ownership_delete_item(item: *mut Item);
    safe fn ownership_catch(action: extern "C-unwind" fn());
    fn ownership_global_delete(provider: *mut Provider);
    fn ownership_delete_point(point: *mut Point);
    safe fn ownership_new_point() -> *mut Point;
}

#[class(unsafe(extern), struct, name = "ownership::Tag")]
struct Tag {}

#[methods]
impl Tag {
    #[virt]
    fn tag(&self) -> i32 {
        0
    }
}

#[class(unsafe(extern), struct, name = "ownership::Counted")]
struct Counted {
    claims: Cell<i32>,
}

#[methods]
impl Counted {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn retain(&self);
    #[virt]
    unsafe fn release(this: *mut Self) -> i32;
    #[link_name = "ownership_close"]
    unsafe fn close(this: *mut Self);
    #[virt(protected)]
    fn drop(&self);
}

// SAFETY: C++ counts the claims.
unsafe impl Release for Counted {
    unsafe fn release(this: *mut Self) {
        // SAFETY: the caller has a claim.
        unsafe { Counted::release(this) };
    }
}

fn second_claim(first: &Held<Counted>) -> Held<Counted> {
    first.retain();
    // SAFETY: that made a claim.
    unsafe { Held::from_raw(Held::as_ptr(first)) }
}

#[test]
fn rust_holds_a_cpp_object_until_its_last_claim() {
    // SAFETY: a new object has one claim.
    let first = unsafe { Held::from_raw(ownership_new_counted()) };
    let second = second_claim(&first);
    assert!(events(|| drop(first)).is_empty());
    assert_eq!(second.claims.get(), 1);
    // SAFETY: this gives up the claim.
    let closed = events(|| unsafe { Counted::close(Held::into_raw(second)) });
    assert_eq!(closed, ["~Hidden", "~Counted"]);
}

#[class]
struct Inherits {
    #[base]
    first: Tag,
    #[base]
    counted: Counted,
    label: NoteOnDrop,
}

#[methods]
impl Inherits {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { first: ctor!(Tag {}), counted: Counted::new(), label: NoteOnDrop("label") })
    }
}

#[class]
struct Delegates {
    #[base]
    parent: Inherits,
}

#[methods]
impl Delegates {
    #[overrides]
    unsafe fn release(this: *mut Self) -> i32 {
        // SAFETY: the object is alive.
        let counted = unsafe { upcast_ptr::<Counted>(this) };
        // SAFETY: the caller has a claim.
        let left = unsafe { direct!(Counted::release(counted)) };
        note(format!("{left} left"));
        left
    }
}

#[class]
struct Deletes {
    #[base]
    parent: Inherits,
}

#[methods]
impl Deletes {
    #[overrides]
    unsafe fn release(this: *mut Self) -> i32 {
        // SAFETY: the object is alive, and the reference ends before it does.
        let claims = &unsafe { &*this }.counted.claims;
        let left = claims.replace(claims.get() - 1) - 1;
        if left == 0 {
            // SAFETY: that was the last claim on an object from `Owned`.
            drop(unsafe { Owned::from_raw(this) });
        }
        left
    }
}

/// The events of giving up two claims, one in each language, in both orders.
fn released(new: impl Fn() -> Owned<Counted>) -> Vec<String> {
    // SAFETY: this gives up the claim.
    let by_cpp = |claim| _ = unsafe { ownership_release(Held::into_raw(claim)) };
    let [one, other] = [[by_cpp, drop], [drop, by_cpp]].map(|[first, last]| {
        // SAFETY: a new object has one claim.
        let claim = unsafe { Held::from_raw(Owned::into_raw(new())) };
        events(|| {
            first(second_claim(&claim));
            last(claim);
        })
    });
    assert_eq!(one, other);
    one
}

#[test]
fn an_inherited_release_deletes_the_rust_object() {
    assert_eq!(released(|| Owned::upcast(Owned::new(Inherits::new()))), ["label", "~Counted"]);
}

#[test]
fn an_override_of_release_may_free_its_object() {
    let delegates = || Owned::upcast(Owned::new(ctor!(Delegates { parent: Inherits::new() })));
    assert_eq!(released(delegates), ["1 left", "label", "~Counted", "0 left"]);
    let deletes = || Owned::upcast(Owned::new(ctor!(Deletes { parent: Inherits::new() })));
    assert_eq!(released(deletes), ["label", "~Counted"]);
}

#[class(unsafe(extern), struct, name = "ownership::Pooled")]
struct Pooled {}

#[methods]
impl Pooled {
    #[link_name = "ownership_allocate"]
    unsafe fn operator_new(size: usize) -> *mut c_void;
    #[link_name = "ownership_free"]
    unsafe fn operator_delete(memory: *mut c_void, size: usize);
}

#[class(unsafe(extern), struct, name = "ownership::Item")]
struct Item {
    #[base]
    pooled: Pooled,
}

#[methods]
impl Item {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class]
struct Padded<const N: usize> {
    #[base]
    item: Item,
    bytes: [u8; N],
}

#[methods]
impl<const N: usize> Padded<N> {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { item: Item::new(), bytes: [0; N] })
    }
}

fn pooled_life<T>() -> [String; 3] {
    let size = size_of::<T>();
    [format!("Pooled::new {size}"), "~Item".into(), format!("Pooled::delete {size}")]
}

#[test]
fn a_class_and_its_subclasses_use_its_operators_whoever_deletes() {
    // SAFETY: the object is given up.
    let by_cpp = |item| unsafe { ownership_delete_item(Owned::into_raw(item)) };
    for delete in [by_cpp, drop] {
        assert_eq!(events(|| delete(Owned::new(Item::new()))), pooled_life::<Item>());
        let padded = || Owned::upcast(Owned::new(Padded::<40>::new()));
        assert_eq!(events(|| delete(padded())), pooled_life::<Padded<40>>());
    }
}

#[class(unsafe(extern), struct, name = "ownership::Failing")]
struct Failing {}

#[methods]
impl Failing {
    fn new() -> impl Ctor<Self>;
}

#[test]
fn an_exception_from_a_constructors_body_returns_the_memory_to_its_operator() {
    extern "C-unwind" fn build() {
        Owned::new(Padded::<40>::new().then(|_| _ = Owned::new(Failing::new())));
    }
    let expected = [&pooled_life::<Padded<40>>()[..], &["caught 1".into()]].concat();
    assert_eq!(events(|| ownership_catch(build)), expected);
}

#[test]
fn an_exception_from_operator_new_builds_nothing() {
    extern "C-unwind" fn build() {
        let _local = NoteOnDrop("local");
        Owned::new(Padded::<2000>::new());
    }
    assert_eq!(events(|| ownership_catch(build)), ["local", "caught 1000"]);
}

#[class(unsafe(extern), struct, name = "ownership::Service")]
struct Service {}

#[methods]
impl Service {
    #[virt]
    fn drop(&self) {}
}

#[class(struct, name = "ownership::Provider")]
struct Provider {
    #[base]
    tag: Tag,
    #[base]
    service: Service,
    label: NoteOnDrop,
}

#[methods]
impl Provider {}

#[test]
fn cpp_may_use_the_global_delete() {
    let provider = Owned::new(ctor!(Provider {
        tag: ctor!(Tag {}),
        service: ctor!(Service {}),
        label: NoteOnDrop("label")
    }));
    let provider = Owned::into_raw(provider);
    // SAFETY: the object is given up.
    assert_eq!(events(|| unsafe { ownership_global_delete(provider) }), ["label"]);
}

#[class(struct, name = "ownership::Point")]
struct Point {
    x: i32,
    y: i32,
}

#[methods]
impl Point {}

#[test]
fn a_named_class_without_a_virtual_destructor_crosses_both_ways() {
    // SAFETY: C++ keeps no pointer to it.
    let theirs = unsafe { Owned::from_raw(ownership_new_point()) };
    let (x, y) = (theirs.x, theirs.y);
    assert_eq!((x, y), (3, 4));
    // SAFETY: the object is given up.
    unsafe { ownership_delete_point(Owned::into_raw(Owned::new(ctor!(Point { x, y })))) };
}
