//! Runs the checks with `panic = "abort"`, and unless `std` is on, with only the C library.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    vtable_client::check();
    0
}

#[cfg(not(feature = "std"))]
mod system {
    #[link(name = "c")]
    unsafe extern "C" {
        safe fn abort() -> !;
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
        abort()
    }

    // The precompiled `core` and `alloc` mention these, though nothing unwinds.
    #[unsafe(no_mangle)]
    extern "C" fn rust_eh_personality() {}
    #[unsafe(no_mangle)]
    extern "C" fn _Unwind_Resume() {}

    #[cfg(feature = "alloc")]
    mod heap {
        use core::alloc::{GlobalAlloc, Layout};

        unsafe extern "C" {
            safe fn aligned_alloc(align: usize, size: usize) -> *mut u8;
            fn free(memory: *mut u8);
        }

        struct Heap;

        // SAFETY: the C library hands out each block once.
        unsafe impl GlobalAlloc for Heap {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
                aligned_alloc(layout.align(), layout.pad_to_align().size())
            }
            unsafe fn dealloc(&self, memory: *mut u8, _: Layout) {
                // SAFETY: it came from `aligned_alloc`.
                unsafe { free(memory) }
            }
        }

        #[global_allocator]
        static HEAP: Heap = Heap;
    }
}
