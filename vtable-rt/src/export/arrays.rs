//! `delete[]` as `cl.exe` compiles it: one call of the first element's destructor slot.

use crate::{Class, lifecycle::destroy::FREE};
use vtable_abi::layout::Metrics;

/// The flag that says so.
pub(crate) const ARRAY: u32 = 2;

/// Destroys the elements, last first, and frees them if `flags` say so. Returns the allocation.
///
/// # Safety
/// `first` must start an array that C++'s `new[]` made, which is dead afterwards.
pub(crate) unsafe fn destroy<T: Class>(first: *mut T, flags: u32, each: impl Fn(*mut T)) -> *mut T {
    let Metrics { size, align, .. } = const { T::RECORD.metrics };
    let memory = first.wrapping_byte_sub(align.max(size_of::<usize>()));
    // SAFETY: `new[]` stores the count at the start of the allocation.
    let count = unsafe { *memory.cast::<usize>() };
    (0..count).rev().for_each(|index| each(first.wrapping_byte_add(index * size)));
    if flags & FREE != 0 {
        // SAFETY: the elements are dead.
        unsafe { crate::heap::operators::delete_array(memory) }
    }
    memory
}
