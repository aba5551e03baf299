//! The loop of every workload.

use std::{arch::asm, mem::MaybeUninit, ptr};

/// Volatile accesses keep the work inside the loop, and the opaque counter prevents unrolling.
#[inline(always)]
pub fn repeat<I: Copy, R: Copy>(input: I, mut count: usize, work: impl Fn(I) -> R) -> R {
    let mut result = MaybeUninit::<R>::uninit();
    loop {
        // SAFETY: a local variable that is `Copy`.
        let value = work(unsafe { ptr::read_volatile(&input) });
        // SAFETY: a local variable.
        unsafe { result.as_mut_ptr().write_volatile(value) };
        // SAFETY: there is no instruction.
        unsafe { asm!("/* {} */", inout(reg) count, options(nomem, nostack)) };
        count -= 1;
        if count == 0 {
            // SAFETY: written above.
            return unsafe { result.assume_init() };
        }
    }
}
