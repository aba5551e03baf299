//! A memory resource behind `std::pmr::vector`.

mod declarations;

use declarations::{MemoryResource, new_delete_resource, null_memory_resource};
use std::{
    cell::Cell,
    ffi::{c_int, c_long, c_void},
};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn memory_resource_sum(resource: &MemoryResource, count: c_int) -> c_long;
    safe fn memory_resource_moves(from: &MemoryResource, to: &MemoryResource) -> bool;
}

/// Passes requests on, and has the library throw `std::bad_alloc` for those past its limit.
#[class]
struct Limited {
    #[base]
    resource: MemoryResource,
    limit: usize,
    used: Cell<usize>,
    peak: Cell<usize>,
}

#[methods]
impl Limited {
    fn new(limit: usize) -> impl Ctor<Self> {
        ctor!(Self {
            resource: ctor!(MemoryResource {}),
            limit,
            used: Cell::new(0),
            peak: Cell::new(0)
        })
    }
    #[overrides]
    unsafe fn do_allocate(&self, size: usize, align: usize) -> *mut c_void {
        let used = self.used.get() + size;
        let upstream =
            if used > self.limit { null_memory_resource() } else { new_delete_resource() };
        // SAFETY: the caller's promise.
        let memory = unsafe { upstream.do_allocate(size, align) };
        self.used.set(used);
        self.peak.update(|peak| peak.max(used));
        memory
    }
    #[overrides]
    unsafe fn do_deallocate(&self, memory: *mut c_void, size: usize, align: usize) {
        self.used.update(|used| used - size);
        // SAFETY: the memory came from there.
        unsafe { new_delete_resource().do_deallocate(memory, size, align) }
    }
    #[overrides]
    fn do_is_equal(&self, other: &MemoryResource) -> bool {
        other.dynamic_cast::<Self>().is_some_and(|other| other.limit == self.limit)
    }
}

#[test]
fn a_vector_grows_in_a_rust_resource_and_gives_all_back() {
    let resource = Owned::new(Limited::new(4096));
    assert_eq!(memory_resource_sum(&resource, 100), 5050);
    assert_eq!(resource.used.get(), 0);
    assert!(resource.peak.get() >= 100 * size_of::<c_long>());
}

#[test]
fn bad_alloc_passes_through_the_override() {
    stack!(let resource = Limited::new(256));
    assert_eq!((memory_resource_sum(resource, 100), resource.used.get()), (-1, 0));
}

#[test]
fn containers_ask_whether_two_resources_are_equal() {
    let [first, same, other] = [64, 64, 128].map(|limit| Owned::new(Limited::new(limit)));
    // Memory that moves is returned to `same`.
    same.used.set(3 * size_of::<c_long>());
    assert!(memory_resource_moves(&first, &same));
    assert!(!memory_resource_moves(&first, &other));
    assert!(!memory_resource_moves(new_delete_resource(), &other));
}
