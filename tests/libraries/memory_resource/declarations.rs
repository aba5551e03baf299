//! From libstdc++'s `<memory_resource>`.

use std::ffi::c_void;
use vtable_rt::prelude::*;

#[class(unsafe(extern), name = "std::pmr::memory_resource")]
pub struct MemoryResource {}

#[methods]
impl MemoryResource {
    #[virt]
    fn drop(&self);
    #[virt(pure, private)]
    pub unsafe fn do_allocate(&self, size: usize, align: usize) -> *mut c_void;
    #[virt(pure, private)]
    pub unsafe fn do_deallocate(&self, memory: *mut c_void, size: usize, align: usize);
    #[virt(pure, private, const)]
    pub fn do_is_equal(&self, other: &MemoryResource) -> bool;
}

unsafe extern "C" {
    #[link_name = "_ZNSt3pmr19new_delete_resourceEv"]
    pub safe fn new_delete_resource() -> &'static MemoryResource;
    #[link_name = "_ZNSt3pmr20null_memory_resourceEv"]
    pub safe fn null_memory_resource() -> &'static MemoryResource;
}
