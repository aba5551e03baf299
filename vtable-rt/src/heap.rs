//! Memory for complete objects.
//!
//! An object whose deleting destructor is ours comes from Rust's allocator, so that a program
//! without C++ needs no C++ runtime. One that C++ code frees comes from `operator new`.

use crate::Class;

#[cfg(feature = "alloc")]
pub(crate) use allocators::{allocate, free};

/// Without an allocator no object is on the heap, but tables still have deleting slots.
#[cfg(not(feature = "alloc"))]
pub(crate) unsafe fn free<T: Class>(_object: *mut T) {}

#[cfg(feature = "alloc")]
mod allocators {
    use super::Class;
    use crate::target::NATIVE_ABI;
    use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};

    /// `__STDCPP_DEFAULT_NEW_ALIGNMENT__`: stricter classes use the aligned operators.
    const NEW_ALIGNMENT: usize = if cfg!(all(windows, target_arch = "x86")) { 8 } else { 16 };

    macro_rules! operators {
        ($new:literal $new_aligned:literal $delete:literal $delete_aligned:literal) => {
            unsafe extern "C-unwind" {
                #[link_name = $new]
                safe fn operator_new(size: usize) -> *mut u8;
                #[link_name = $new_aligned]
                fn operator_new_aligned(size: usize, align: usize) -> *mut u8;
                #[link_name = $delete]
                fn operator_delete(memory: *mut u8);
                #[link_name = $delete_aligned]
                fn operator_delete_aligned(memory: *mut u8, align: usize);
            }
        };
    }

    #[cfg(all(not(windows), target_pointer_width = "64"))]
    operators!("_Znwm" "_ZnwmSt11align_val_t" "_ZdlPv" "_ZdlPvSt11align_val_t");
    #[cfg(all(not(windows), target_pointer_width = "32"))]
    operators!("_Znwj" "_ZnwjSt11align_val_t" "_ZdlPv" "_ZdlPvSt11align_val_t");
    #[cfg(all(windows, not(target_env = "msvc")))]
    operators!("_Znwy" "_ZnwySt11align_val_t" "_ZdlPv" "_ZdlPvSt11align_val_t");
    #[cfg(all(target_env = "msvc", target_pointer_width = "64"))]
    operators!("??2@YAPEAX_K@Z" "??2@YAPEAX_KW4align_val_t@std@@@Z" "??3@YAXPEAX@Z" "??3@YAXPEAXW4align_val_t@std@@@Z");
    #[cfg(all(target_env = "msvc", target_pointer_width = "32"))]
    operators!("??2@YAPAXI@Z" "??2@YAPAXIW4align_val_t@std@@@Z" "??3@YAXPAX@Z" "??3@YAXPAXW4align_val_t@std@@@Z");

    #[track_caller]
    const fn layout_of<T: Class>() -> Layout {
        assert!(
            !T::CPP_HEAP || T::RECORD.metrics.shape.abi as u8 == NATIVE_ABI as u8,
            "this class is freed by another toolchain's C++ runtime; build it with `stack!`, or let its library create it"
        );
        let size = if size_of::<T>() == 0 { 1 } else { size_of::<T>() };
        match Layout::from_size_align(size, align_of::<T>()) {
            Ok(layout) => layout,
            Err(_) => unreachable!(),
        }
    }

    // The conditions are constants so that even a debug build refers to no operator it never calls.
    #[inline(always)]
    pub(crate) fn allocate<T: Class>() -> *mut T {
        let layout = const { layout_of::<T>() };
        if const { !T::CPP_HEAP } {
            // SAFETY: the size is not zero.
            let memory = unsafe { alloc(layout) };
            if memory.is_null() {
                handle_alloc_error(layout);
            }
            memory.cast()
        } else if const { align_of::<T>() > NEW_ALIGNMENT } {
            // SAFETY: the alignment is a power of two.
            unsafe { operator_new_aligned(layout.size(), layout.align()) }.cast()
        } else {
            operator_new(layout.size()).cast()
        }
    }

    /// # Safety
    /// `object` must come from [`allocate`], or from C++'s `new` if that is what `allocate` uses.
    #[inline(always)]
    pub(crate) unsafe fn free<T: Class>(object: *mut T) {
        if const { !T::CPP_HEAP } {
            // SAFETY: allocated with this layout.
            unsafe { dealloc(object.cast(), const { layout_of::<T>() }) }
        } else if const { align_of::<T>() > NEW_ALIGNMENT } {
            // SAFETY: allocated by the matching operator.
            unsafe { operator_delete_aligned(object.cast(), align_of::<T>()) }
        } else {
            // SAFETY: allocated by the matching operator.
            unsafe { operator_delete(object.cast()) }
        }
    }
}
