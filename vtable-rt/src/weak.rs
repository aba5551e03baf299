//! Weak references, which stable Rust can write only in assembly.

/// The address of a symbol as a `*mut ()`, or null if the program does not have it.
#[allow(unused_macros, reason = "some targets use it only with `alloc`")]
macro_rules! weak_address {
    ($symbol:literal) => {{
        mod word {
            // A group, because a program may hold two copies of this crate.
            core::arch::global_asm!(
                concat!(".ifndef __vtable_weak", $symbol),
                #[cfg(not(windows))]
                concat!(
                    ".pushsection .data.rel.ro.__vtable_weak",
                    $symbol,
                    ", \"awG\", @progbits, __vtable_weak",
                    $symbol,
                    ", comdat\n",
                    ".hidden __vtable_weak",
                    $symbol
                ),
                #[cfg(windows)]
                concat!(
                    ".pushsection .rdata$__vtable_weak",
                    $symbol,
                    ", \"dr\", discard, __vtable_weak",
                    $symbol
                ),
                concat!(".globl __vtable_weak", $symbol, "\n.weak ", $symbol),
                concat!(".balign 8\n__vtable_weak", $symbol, ": .dc.a ", $symbol),
                ".popsection\n.endif",
            );
        }
        unsafe extern "C" {
            #[link_name = concat!("__vtable_weak", $symbol)]
            safe static WORD: *mut ();
        }
        WORD
    }};
}
