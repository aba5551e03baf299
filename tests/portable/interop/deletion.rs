//! Each language destroys and frees the other's objects. valgrind and AddressSanitizer also check
//! that every allocator gets its own memory back.

use crate::journal::{NoteOnDrop, events, note};
use std::{
    alloc::{GlobalAlloc, Layout, System, alloc, dealloc},
    cell::Cell,
    mem::MaybeUninit,
};
use vtable_rt::{Concrete, Place, Upcast, VirtualDestructor, prelude::*};

unsafe extern "C" {
    safe fn deletion_new_pooled_dev() -> *mut Dev;
    safe fn deletion_new_pooled_port() -> *mut Port;
    safe fn deletion_new_dev() -> *mut Dev;
    safe fn deletion_new_wide() -> *mut Wide;
    safe fn deletion_new_value() -> *mut Value;
    safe fn deletion_new_wide_value() -> *mut WideValue;
    fn deletion_delete_dev(dev: *mut Dev);
    fn deletion_delete_port(port: *mut Port);
    fn deletion_delete_wide(wide: *mut Wide);
    fn deletion_delete_value(value: *mut Value);
    fn deletion_delete_wide_value(value: *mut WideValue);
    fn deletion_destroy_dev(dev: *mut Dev);
    fn deletion_destroy_port(port: *mut Port);
}

thread_local! {
    static WATCHED: Cell<usize> = const { Cell::new(0) };
    static FREED_AS: Cell<Option<Layout>> = const { Cell::new(None) };
}

struct Watcher;

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

// SAFETY: `System` does the work.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        if WATCHED.get() == memory.addr() {
            WATCHED.set(0);
            FREED_AS.set(Some(layout));
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// The events of `end`, and then `"freed"` if it gave `object` back to Rust's allocator.
fn ending<T>(object: *mut T, end: impl FnOnce()) -> Vec<String> {
    WATCHED.set(object.addr());
    events(|| {
        end();
        WATCHED.set(0);
        if let Some(layout) = FREED_AS.take() {
            assert_eq!(layout, Layout::new::<T>());
            note("freed");
        }
    })
}

#[class(unsafe(extern), struct, name = "deletion::Dev")]
struct Dev {
    dev: i32,
}

#[methods]
impl Dev {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "deletion::Port")]
struct Port {
    port: i32,
}

#[methods]
impl Port {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "deletion::Wide")]
#[repr(align(64))]
struct Wide {}

#[methods]
impl Wide {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "deletion::Value")]
struct Value {
    value: i32,
}

#[methods]
impl Value {
    fn new() -> impl Ctor<Self>;
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "deletion::WideValue")]
#[repr(align(64))]
struct WideValue {
    value: i32,
}

#[methods]
impl WideValue {
    fn new() -> impl Ctor<Self>;
    fn drop(&self);
}

/// Puts its subclasses where `Watcher` sees them.
#[class]
struct Watched {}

#[methods]
impl Watched {
    unsafe fn operator_new(size: usize, align: usize) -> *mut u8 {
        // SAFETY: no class has size 0.
        unsafe { alloc(Layout::from_size_align(size, align).unwrap()) }
    }
    unsafe fn operator_delete(memory: *mut u8, size: usize, align: usize) {
        // SAFETY: `operator_new` allocated it so.
        unsafe { dealloc(memory, Layout::from_size_align(size, align).unwrap()) }
    }
}

#[class]
struct Disk {
    #[base]
    watched: Watched,
    #[base]
    first: Dev,
    #[base]
    second: Port,
    member: Value,
    label: NoteOnDrop,
}

#[methods]
impl Disk {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {
            watched: ctor!(Watched {}),
            first: Dev::new(),
            second: Port::new(),
            member: Value::new(),
            label: NoteOnDrop("label")
        })
    }
    #[overrides]
    fn drop(&self) {
        note("~Disk");
    }
}

const DISK_DESTROYED: [&str; 5] = ["~Disk", "label", "~Value", "~Port", "~Dev"];

fn disk_deleted() -> Vec<&'static str> {
    [&DISK_DESTROYED[..], &["freed"]].concat()
}

/// The events of C++'s `delete` on the base `B` of a new `T`.
fn deleted_by_cpp<T: Class + Upcast<B> + 'static, B: VirtualDestructor>(
    object: Owned<T>,
    delete: unsafe extern "C" fn(*mut B),
) -> Vec<String> {
    // SAFETY: the object is given up, through a base with a virtual destructor.
    ending(Owned::as_ptr(&object), || unsafe { delete(Owned::into_raw(Owned::upcast(object))) })
}

#[test]
fn cpp_deletes_our_object_through_each_base() {
    assert_eq!(deleted_by_cpp(Owned::new(Disk::new()), deletion_delete_dev), disk_deleted());
    assert_eq!(deleted_by_cpp(Owned::new(Disk::new()), deletion_delete_port), disk_deleted());
}

#[class]
struct Implicit {
    #[base]
    watched: Watched,
    #[base]
    first: Dev,
    #[base]
    second: Port,
    label: NoteOnDrop,
}

#[methods]
impl Implicit {}

#[test]
fn a_class_without_a_drop_still_overrides_the_destructor() {
    let object = Owned::new(ctor!(Implicit {
        watched: ctor!(Watched {}),
        first: Dev::new(),
        second: Port::new(),
        label: NoteOnDrop("label")
    }));
    assert_eq!(deleted_by_cpp(object, deletion_delete_port), ["label", "~Port", "~Dev", "freed"]);
}

/// The events of `destroy` on a `Disk` in memory that it must not free.
fn destroyed_in_place(destroy: impl FnOnce(*mut Disk)) -> Vec<String> {
    let mut memory = Box::new(MaybeUninit::<Disk>::uninit());
    let disk = memory.as_mut_ptr();
    // SAFETY: the memory fits a `Disk`.
    let place = unsafe { Place::new(disk) };
    // SAFETY: the object stays there until `destroy` ends it.
    let Ok(()) = unsafe { Disk::new().construct(place) };
    ending(disk, || destroy(disk))
}

fn port_of(disk: *mut Disk) -> *mut Port {
    disk.wrapping_byte_add(layout::<Disk>().bases().last().unwrap().0).cast()
}

#[test]
fn an_explicit_destructor_call_does_not_free() {
    // SAFETY: the `Dev` starts the object, which is not used again.
    let through_first = destroyed_in_place(|disk| unsafe { deletion_destroy_dev(disk.cast()) });
    // SAFETY: the object is not used again.
    let through_second = destroyed_in_place(|disk| unsafe { deletion_destroy_port(port_of(disk)) });
    assert_eq!(through_first, DISK_DESTROYED);
    assert_eq!(through_second, DISK_DESTROYED);
}

#[test]
#[cfg(target_env = "msvc")]
fn the_microsoft_destructor_frees_by_bit_0_and_returns_the_complete_object() {
    unsafe extern "C" {
        fn deletion_call_slot(port: *mut Port, flags: u32) -> *mut u8;
    }
    const GLOBAL_DELETE: u32 = 4;
    // SAFETY: each object is ended once, and only those from `Owned` are freed.
    let call =
        |disk, flags| assert_eq!(unsafe { deletion_call_slot(port_of(disk), flags) }, disk.cast());
    for flags in [0, GLOBAL_DELETE] {
        assert_eq!(destroyed_in_place(|disk| call(disk, flags)), DISK_DESTROYED);
        let disk = Owned::into_raw(Owned::new(Disk::new()));
        assert_eq!(ending(disk, || call(disk, flags | 1)), disk_deleted());
    }
}

/// The events of dropping an object from C++'s `new`.
fn dropped_by_rust<T: Class>(new: extern "C" fn() -> *mut T) -> Vec<String> {
    // SAFETY: C++ keeps no pointer to it.
    let object = unsafe { Owned::from_raw(new()) };
    ending(Owned::as_ptr(&object), || drop(object))
}

#[test]
fn rust_deletes_a_cpp_object_through_each_base_with_its_own_operator() {
    let expected = ["~Pooled", "~Port", "~Dev", "Pooled::operator delete"];
    assert_eq!(dropped_by_rust(deletion_new_pooled_dev), expected);
    assert_eq!(dropped_by_rust(deletion_new_pooled_port), expected);
}

/// Makes a C++ class in each language and ends it in each. Rust's allocator takes no part.
fn assert_on_cpp_heap<T: Concrete, C: Ctor<T>>(
    ctor: fn() -> C,
    new: extern "C" fn() -> *mut T,
    delete: unsafe extern "C" fn(*mut T),
    destructor: &str,
) {
    assert_eq!(dropped_by_rust(new), [destructor]);
    let object = Owned::new(ctor());
    assert_eq!(ending(Owned::as_ptr(&object), || drop(object)), [destructor]);
    let object = Owned::into_raw(Owned::new(ctor()));
    assert!(object.is_aligned());
    // SAFETY: we gave the object up, and it is exactly a `T`.
    assert_eq!(ending(object, || unsafe { delete(object) }), [destructor]);
}

#[test]
fn a_cpp_class_lives_on_the_cpp_heap_whoever_makes_it() {
    assert_on_cpp_heap(Dev::new, deletion_new_dev, deletion_delete_dev, "~Dev");
    assert_on_cpp_heap(Value::new, deletion_new_value, deletion_delete_value, "~Value");
}

#[test]
fn an_over_aligned_cpp_class_uses_the_aligned_operators() {
    assert_on_cpp_heap(Wide::new, deletion_new_wide, deletion_delete_wide, "~Wide");
    assert_on_cpp_heap(
        WideValue::new,
        deletion_new_wide_value,
        deletion_delete_wide_value,
        "~WideValue",
    );
}

#[class]
#[repr(align(256))]
struct Page {
    #[base]
    watched: Watched,
    #[base]
    first: Dev,
    #[base]
    second: Wide,
}

#[methods]
impl Page {}

#[test]
fn cpp_deletes_our_over_aligned_object() {
    let page = Owned::new(ctor!(Page {
        watched: ctor!(Watched {}),
        first: Dev::new(),
        second: Wide::new()
    }));
    assert_eq!(Owned::as_ptr(&page).addr() % 256, 0);
    assert_eq!(deleted_by_cpp(page, deletion_delete_wide), ["~Wide", "~Dev", "freed"]);
}
