//! The twin of `cpp/loops.cpp`.

use crate::classes::{First, Joined2, Level1, Level4, Level8, Second};
use std::{arch::asm, ffi::c_long, mem::MaybeUninit, ptr};
use vtable_rt::{CastTarget, prelude::*};

type Factory = extern "C-unwind" fn(i32) -> Owned<First>;

/// Volatile accesses keep the work inside the loop, and the opaque counter prevents unrolling.
#[inline(always)]
fn repeat<I: Copy, R: Copy>(input: I, mut count: usize, work: impl Fn(I) -> R) -> R {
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

#[inline(always)]
fn cast<Target: CastTarget>(make: Factory, count: usize) -> c_long {
    let object = make(1);
    let found = repeat(&*object, count, First::dynamic_cast::<Target>);
    found.map_or(-1, |found| (ptr::from_ref(found).addr() - Owned::as_ptr(&object).addr()) as _)
}

macro_rules! loops {
    (|$make:ident, $count:ident| $($name:ident: $body:expr,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C-unwind" fn $name($make: Factory, $count: usize) -> c_long {
            c_long::from($body)
        }
    )*};
}

loops! { |make, count|
    rust_nothing: ptr::fn_addr_eq(repeat(make, count, |input| input), make),
    rust_first: repeat(&*make(1), count, |object| object.first(7)),
    rust_triple: repeat(&*make(1), count, |object| object.triple(7).y),
    rust_forward: repeat(&*make(1), count, |object| object.forward(7)),
    rust_second: {
        let object = make(1);
        let second: &Second = object.dynamic_cast().expect("the object has two bases");
        repeat(second, count, |second| second.second(7))
    },
    rust_delete: repeat(make, count, |make| {
        drop(make(1));
        0
    }),
    rust_to_level_1: cast::<Level1>(make, count),
    rust_to_level_4: cast::<Level4>(make, count),
    rust_to_level_8: cast::<Level8>(make, count),
    rust_to_joined_2: cast::<Joined2>(make, count),
    rust_to_second: cast::<Second>(make, count),
}
