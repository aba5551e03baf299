//! Memory for complete objects.
//!
//! C++ can free an object without asking its table: by `::delete`, or by `delete` where no
//! destructor is virtual. So a class that C++ can name, itself or through a base, comes from
//! `operator new`. All others come from Rust's allocator.

#[cfg(feature = "alloc")]
pub(crate) mod operators;

use crate::Class;
#[cfg(feature = "alloc")]
use {
    crate::{
        storage::{complete_align, complete_size},
        target::NATIVE_ABI,
    },
    alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error},
};

/// A class's `operator new`, given a size and an alignment.
pub type OperatorNew = Option<unsafe fn(usize, usize) -> *mut u8>;
/// A class's `operator delete`, given the memory, its size and its alignment.
pub type OperatorDelete = Option<unsafe fn(*mut u8, usize, usize)>;

/// Without an allocator no object is on the heap, but tables still have deleting slots.
#[cfg(not(feature = "alloc"))]
pub(crate) unsafe fn free<T: Class>(_object: *mut T) {}

#[cfg(feature = "alloc")]
#[track_caller]
const fn layout_of<T: Class>() -> Layout {
    assert!(
        !is_on_cpp_heap::<T>()
            || T::RECORD.metrics.shape.abi as u8 == NATIVE_ABI as u8
            || (T::OPERATOR_NEW.is_some() && T::OPERATOR_DELETE.is_some()),
        "this class is freed by another toolchain's C++ runtime; build it with `stack!`, or let its library create it"
    );
    let size = if complete_size::<T>() == 0 { 1 } else { complete_size::<T>() };
    match Layout::from_size_align(size, complete_align::<T>()) {
        Ok(layout) => layout,
        Err(_) => unreachable!(),
    }
}

/// As in C++, the global operator completes a class that has only one of its own.
#[cfg(feature = "alloc")]
const fn is_on_cpp_heap<T: Class>() -> bool {
    T::CPP_HEAP || T::OPERATOR_NEW.is_some() || T::OPERATOR_DELETE.is_some()
}

// The conditions are constants so that even a debug build refers to no operator it never calls.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn allocate<T: Class>() -> *mut T {
    let layout = const { layout_of::<T>() };
    let memory = if let Some(new) = T::OPERATOR_NEW {
        // SAFETY: these are the size and alignment of a class that has this operator.
        let memory = unsafe { new(layout.size(), layout.align()) };
        // The operator may have been written for a base that needs less.
        if const { complete_align::<T>() > align_of::<usize>() }
            && !memory.addr().is_multiple_of(layout.align())
        {
            refuse_misaligned::<T>(memory);
        }
        memory
    } else if const { is_on_cpp_heap::<T>() } {
        return operators::new::<T>(layout.size()).cast();
    } else {
        // SAFETY: the size is not zero.
        unsafe { alloc(layout) }
    };
    if memory.is_null() {
        handle_alloc_error(layout);
    }
    memory.cast()
}

#[cfg(feature = "alloc")]
#[cold]
fn refuse_misaligned<T: Class>(memory: *mut u8) -> ! {
    // SAFETY: the class's operator has just returned it.
    unsafe { free(memory.cast::<T>()) };
    panic!(
        "the `operator_new` of `{}` does not align to {} bytes; give the class one that takes `align`",
        T::RECORD.name,
        complete_align::<T>()
    )
}

/// # Safety
/// `object` must come from [`allocate`], or from C++'s `new` if that is what `allocate` uses.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) unsafe fn free<T: Class>(object: *mut T) {
    let layout = const { layout_of::<T>() };
    if let Some(delete) = T::OPERATOR_DELETE {
        // SAFETY: allocated by the matching operator, with this layout.
        unsafe { delete(object.cast(), layout.size(), layout.align()) }
    } else if const { is_on_cpp_heap::<T>() } {
        // SAFETY: allocated by the matching operator.
        unsafe { operators::delete(object) }
    } else {
        // SAFETY: allocated with this layout.
        unsafe { dealloc(object.cast(), layout) }
    }
}
