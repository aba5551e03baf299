//! Memory for complete objects.
//!
//! C++ can free an object without asking its table: by `::delete`, or by `delete` where no
//! destructor is virtual. So a class that C++ can name, itself or through a base, comes from
//! `operator new`. All others come from Rust's allocator.

#[cfg(feature = "alloc")]
mod allocate;
#[cfg(feature = "alloc")]
pub(crate) mod operators;

type New = unsafe fn(usize, usize) -> *mut u8;
type Delete = unsafe fn(*mut u8, usize, usize);

/// A class's `operator new`, given a size and an alignment.
pub type OperatorNew = Option<New>;
/// A class's `operator delete`, given the memory, its size and its alignment.
pub type OperatorDelete = Option<Delete>;

/// Where the objects of one class get their memory. It names no function that it does not use, so
/// even a debug build needs no other operator.
pub struct Heap {
    #[cfg(feature = "alloc")]
    new: New,
    delete: Delete,
    size: usize,
    align: usize,
    /// The class's name, if `new` is its own operator, whose result is checked.
    #[cfg(feature = "alloc")]
    checked: Option<&'static str>,
    /// Whether the class needs the operators of another toolchain, and not these.
    #[cfg(feature = "alloc")]
    is_foreign: bool,
}

#[cfg(not(feature = "alloc"))]
impl Heap {
    /// Without an allocator no object is on the heap, but tables still have deleting slots.
    pub(crate) const fn of<T>() -> Self {
        Self { delete: |_, _, _| {}, size: size_of::<T>(), align: align_of::<T>() }
    }
}

/// Frees an object's memory when dropped.
pub(crate) struct Memory {
    pub(crate) address: *mut u8,
    heap: &'static Heap,
}

impl Memory {
    /// # Safety
    /// The memory must come from that heap, and be unused by the time that this drops.
    #[inline(always)]
    pub(crate) unsafe fn new(address: *mut u8, heap: &'static Heap) -> Self {
        Self { address, heap }
    }
}

impl Drop for Memory {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the promise made to `new`.
        unsafe { (self.heap.delete)(self.address, self.heap.size, self.heap.align) }
    }
}
