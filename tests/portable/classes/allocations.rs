//! How often objects allocate.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};
use vtable_rt::prelude::*;

thread_local! {
    /// Allocations made, and bytes not yet freed.
    static USAGE: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: every request goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (count, bytes) = USAGE.get();
        USAGE.set((count + 1, bytes + layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        let (count, bytes) = USAGE.get();
        USAGE.set((count, bytes - layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn usage_of(work: impl FnOnce()) -> (usize, isize) {
    USAGE.set((0, 0));
    work();
    USAGE.get()
}

#[class]
struct Left {}

#[methods]
impl Left {
    #[virt]
    fn left(&self) {}
}

#[class]
struct Right {}

#[methods]
impl Right {
    #[virt]
    fn drop(&self) {}
}

#[class]
#[repr(align(256))]
struct Both {
    #[base]
    left: Left,
    #[base]
    right: Right,
    number: u8,
}

#[methods]
impl Both {
    fn new(number: Option<u8>) -> impl Ctor<Self, ()> {
        ctor!(Self { left: ctor!(Left {}), right: ctor!(Right {}), number: number.ok_or(())? })
    }
}

#[test]
fn an_owned_object_is_one_aligned_allocation_freed_whole_through_any_base() {
    let usage = usage_of(|| {
        let both = Owned::try_new(Both::new(Some(1))).unwrap();
        assert_eq!(Owned::as_ptr(&both).addr() % 256, 0);
        drop(std::hint::black_box(Owned::upcast::<Right>(both)));
    });
    assert_eq!(usage, (1, 0));
}

#[test]
fn a_failed_constructor_frees_its_memory() {
    assert_eq!(usage_of(|| assert!(Owned::try_new(Both::new(None)).is_err())).1, 0);
}

#[test]
fn stack_objects_and_casts_do_not_allocate() {
    let usage = usage_of(|| {
        try_stack!(let both = Both::new(Some(1)));
        assert_eq!(both.unwrap().right.dynamic_cast::<Both>().unwrap().number, 1);
    });
    assert_eq!(usage, (0, 0));
}
