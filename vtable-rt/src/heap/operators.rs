//! The global `operator new` and `operator delete`.

use super::{Delete, New};
use core::ptr::NonNull;

/// `__STDCPP_DEFAULT_NEW_ALIGNMENT__`: stricter classes use the aligned operators.
const NEW_ALIGNMENT: usize = if cfg!(all(windows, target_arch = "x86")) { 8 } else { 16 };

/// The operators for a class of that alignment.
pub(super) const fn for_alignment(align: usize) -> (New, Delete) {
    if align > NEW_ALIGNMENT { (new_aligned, delete_aligned) } else { (new, delete) }
}

#[inline(always)]
unsafe fn new(size: usize, _: usize) -> *mut u8 {
    // SAFETY: any size will do.
    unsafe { operator_new(size) }.as_ptr()
}

#[inline(always)]
unsafe fn new_aligned(size: usize, align: usize) -> *mut u8 {
    // SAFETY: a class's alignment is a power of two.
    unsafe { operator_new_aligned(size, align) }.as_ptr()
}

#[inline(always)]
unsafe fn delete(memory: *mut u8, _: usize, _: usize) {
    // SAFETY: a heap frees only what its `new` or C++'s has returned.
    unsafe { operator_delete(memory) }
}

#[inline(always)]
unsafe fn delete_aligned(memory: *mut u8, _: usize, align: usize) {
    // SAFETY: as above.
    unsafe { operator_delete_aligned(memory, align) }
}

/// # Safety
/// `memory` must come from C++'s `new[]`, for `T`s.
#[cfg(target_env = "msvc")]
pub(crate) unsafe fn delete_array<T: crate::Class>(memory: *mut T) {
    unsafe extern "C" {
        #[cfg_attr(target_pointer_width = "64", link_name = "??_V@YAXPEAX@Z")]
        #[cfg_attr(target_pointer_width = "32", link_name = "??_V@YAXPAX@Z")]
        fn plain(memory: *mut u8);
        #[cfg_attr(target_pointer_width = "64", link_name = "??_V@YAXPEAXW4align_val_t@std@@@Z")]
        #[cfg_attr(target_pointer_width = "32", link_name = "??_V@YAXPAXW4align_val_t@std@@@Z")]
        fn aligned(memory: *mut u8, align: usize);
    }
    if const { T::RECORD.metrics.align > NEW_ALIGNMENT } {
        // SAFETY: the caller's promise.
        unsafe { aligned(memory.cast(), T::RECORD.metrics.align) }
    } else {
        // SAFETY: the caller's promise.
        unsafe { plain(memory.cast()) }
    }
}

/// On these targets every program with classes has the C++ runtime.
#[cfg(any(target_env = "msvc", target_vendor = "apple"))]
macro_rules! operator {
    ($abi:literal fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? = $symbol:literal, else $_standard:expr) => {
        unsafe extern $abi {
            #[link_name = $symbol]
            fn $name($($parameter: $type),*) $(-> $result)?;
        }
    };
}

/// Here a program may have no C++ runtime. It then does what the standard operator does, so that a
/// runtime which is loaded later can free the memory. The first call decides, and later ones take
/// no more instructions than C++'s call through the PLT.
#[cfg(not(any(target_env = "msvc", target_vendor = "apple")))]
macro_rules! operator {
    ($abi:literal fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? = $symbol:literal, else $standard:expr) => {
        #[inline(always)]
        unsafe fn $name($($parameter: $type),*) $(-> $result)? {
            use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
            type Function = unsafe extern $abi fn($($type),*) $(-> $result)?;
            static CHOSEN: AtomicPtr<()> = AtomicPtr::new(choose as *mut ());

            unsafe extern $abi fn standard($($parameter: $type),*) $(-> $result)? {
                // SAFETY: the caller's promise to the operator.
                unsafe { $standard }
            }

            unsafe extern $abi fn choose($($parameter: $type),*) $(-> $result)? {
                let linked = weak_address!($symbol);
                CHOSEN.store(if linked.is_null() { standard as *mut () } else { linked }, Relaxed);
                // SAFETY: the caller's promise to the operator.
                unsafe { $name($($parameter),*) }
            }

            // SAFETY: all three functions have this type.
            let function = unsafe { core::mem::transmute::<*mut (), Function>(CHOSEN.load(Relaxed)) };
            // SAFETY: the caller's promise to the operator.
            unsafe { function($($parameter),*) }
        }
    };
}

macro_rules! operators {
    ($new:literal $new_aligned:literal $delete:literal $delete_aligned:literal) => {
        operator!("C-unwind" fn operator_new(size: usize) -> NonNull<u8> = $new,
            else c::or_abort(c::malloc(size), size));
        operator!("C-unwind" fn operator_new_aligned(size: usize, align: usize) -> NonNull<u8> = $new_aligned,
            else c::or_abort(c::aligned_malloc(size, align), size));
        operator!("C" fn operator_delete(memory: *mut u8) = $delete, else c::free(memory));
        operator!("C" fn operator_delete_aligned(memory: *mut u8, _align: usize) = $delete_aligned,
            else c::aligned_free(memory));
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

/// The functions that libstdc++ and libc++ build their operators on.
#[cfg(not(any(target_env = "msvc", target_vendor = "apple")))]
mod c {
    use alloc::alloc::{Layout, handle_alloc_error};
    use core::ptr::NonNull;

    unsafe extern "C" {
        pub(super) fn malloc(size: usize) -> *mut u8;
        pub(super) fn free(memory: *mut u8);
        #[cfg_attr(windows, link_name = "_aligned_free")]
        #[cfg_attr(not(windows), link_name = "free")]
        pub(super) fn aligned_free(memory: *mut u8);
        #[cfg(windows)]
        #[link_name = "_aligned_malloc"]
        pub(super) fn aligned_malloc(size: usize, align: usize) -> *mut u8;
        #[cfg(not(windows))]
        fn aligned_alloc(align: usize, size: usize) -> *mut u8;
    }

    #[cfg(not(windows))]
    pub(super) unsafe fn aligned_malloc(size: usize, align: usize) -> *mut u8 {
        // SAFETY: the size of a class is a multiple of its alignment.
        unsafe { aligned_alloc(align, size) }
    }

    pub(super) fn or_abort(memory: *mut u8, size: usize) -> NonNull<u8> {
        let layout = || Layout::array::<u8>(size).unwrap_or(Layout::new::<u8>());
        NonNull::new(memory).unwrap_or_else(|| handle_alloc_error(layout()))
    }
}
