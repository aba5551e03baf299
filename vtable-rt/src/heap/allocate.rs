//! Chooses a class's heap, and takes memory from it.

use super::{Delete, Heap, Memory, New, operators};
use crate::{Class, target::NATIVE_ABI};
use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};

const FOREIGN: &str = "this class is freed by another toolchain's C++ runtime; build it with `stack!`, or let its library create it";

impl Heap {
    #[track_caller]
    pub(crate) const fn of<T: Class>() -> Self {
        let (own_new, own_delete, metrics) =
            (T::OPERATOR_NEW, T::OPERATOR_DELETE, &T::RECORD.metrics);
        let mut is_foreign = false;
        // As in C++, the global operator completes a class that has only one of its own.
        let (new, delete): (New, Delete) = match (T::CPP_HEAP, own_new, own_delete) {
            (_, Some(new), Some(delete)) => (new, delete),
            (false, None, None) => (rust_new, rust_delete),
            _ => {
                is_foreign = metrics.shape.abi as u8 != NATIVE_ABI as u8;
                let (new, delete) = operators::for_alignment(metrics.align);
                (
                    if let Some(own) = own_new { own } else { new },
                    if let Some(own) = own_delete { own } else { delete },
                )
            }
        };
        // A virtual destructor frees the library's own objects through the library's table.
        assert!(!is_foreign || (T::CPP_HEAP && T::DELETE.is_some()), "{}", FOREIGN);
        let size = if metrics.size == 0 { 1 } else { metrics.size };
        let checked = if let Some(_own) = own_new { Some(T::RECORD.name) } else { None };
        Self { new, delete, size, align: metrics.align, checked, is_foreign }
    }

    /// Fails the build unless Rust can allocate here.
    #[track_caller]
    pub(crate) const fn for_new(&self) -> &Self {
        assert!(!self.is_foreign, "{}", FOREIGN);
        self
    }

    /// # Safety
    /// The memory must be unused by the time that the result drops.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn allocate(&'static self) -> Memory {
        // SAFETY: these are the size and alignment of a class that has this operator.
        let address = unsafe { (self.new)(self.size, self.align) };
        if self.checked.is_some() && address.is_null() {
            // SAFETY: a class's size and alignment.
            handle_alloc_error(unsafe { layout(self.size, self.align) });
        }
        // SAFETY: the caller's promise.
        let memory = unsafe { Memory::new(address, self) };
        // The operator may have been written for a base that needs less.
        if let Some(class) = self.checked
            && self.align > align_of::<usize>()
            && !address.addr().is_multiple_of(self.align)
        {
            refuse_misaligned(class, self.align);
        }
        memory
    }
}

#[cold]
fn refuse_misaligned(class: &str, align: usize) -> ! {
    panic!(
        "the `operator_new` of `{class}` does not align to {align} bytes; give the class one that takes `align`"
    )
}

/// # Safety
/// The numbers must be those of a class.
#[inline(always)]
unsafe fn layout(size: usize, align: usize) -> Layout {
    // SAFETY: rustc has accepted a type that is as large and as aligned.
    unsafe { Layout::from_size_align_unchecked(size, align) }
}

#[inline(always)]
unsafe fn rust_new(size: usize, align: usize) -> *mut u8 {
    // SAFETY: a heap passes its class's numbers.
    let layout = unsafe { layout(size, align) };
    // SAFETY: the size is not zero.
    let memory = unsafe { alloc(layout) };
    if memory.is_null() {
        handle_alloc_error(layout);
    }
    memory
}

#[inline(always)]
unsafe fn rust_delete(memory: *mut u8, size: usize, align: usize) {
    // SAFETY: a heap passes its class's numbers.
    let layout = unsafe { layout(size, align) };
    // SAFETY: allocated with this layout.
    unsafe { dealloc(memory, layout) }
}
