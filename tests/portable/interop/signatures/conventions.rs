//! `thiscall`, `stdcall` and `cdecl`. They differ on 32-bit Windows, and are harmless elsewhere.

use super::values::{Array, Pair};
use std::hint::black_box;
use vtable_rt::prelude::*;

type Tally = Pair<i32, i32>;

const ROUNDS: i32 = 4;

unsafe extern "C" {
    safe fn signatures_stack_position() -> usize;
}

/// Repeats some calls, and checks that they leave the stack pointer where it was.
#[inline(never)]
fn with_steady_stack(calls: impl Fn()) {
    let mut start = None;
    for _ in 0..black_box(ROUNDS) {
        calls();
        let position = signatures_stack_position();
        assert_eq!(position, *start.get_or_insert(position), "the stack pointer moved");
    }
}

/// An interface whose class names one convention, and whose `other` names a second one.
macro_rules! interface {
    ($Name:ident $usual:ident $other:ident $new:expr, $drive:expr) => {
        #[class(unsafe(extern), $usual)]
        pub struct $Name {}

        #[methods]
        impl $Name {
            #[virt]
            fn drop(&self) {}
            #[virt(pure)]
            fn number(&self, a: i32, b: i8) -> i32;
            #[virt(pure)]
            fn tally(&self, tally: Tally, d: f64) -> Tally;
            #[virt(pure, $other)]
            fn other(&self, a: i32) -> Tally;

            fn check_cpp_object() {
                unsafe extern "C" {
                    #[link_name = $new]
                    safe fn new() -> *mut $Name;
                }
                // SAFETY: the object is new, and its destructor is virtual.
                let object = unsafe { Owned::from_raw(new()) };
                with_steady_stack(|| {
                    assert_eq!(object.number(7, -2), 86);
                    let tally = object.tally(Pair { first: 1, second: 2 }, 3.5);
                    assert_eq!(tally, Pair { first: 102, second: 3 });
                    assert_eq!(object.other(4), Pair { first: 4, second: 100 });
                });
            }

            fn check_from_cpp(object: Owned<Self>) {
                unsafe extern "C" {
                    #[link_name = $drive]
                    fn drive(object: *mut $Name, rounds: i32) -> i32;
                }
                // SAFETY: C++ takes the object over.
                assert_eq!(unsafe { drive(Owned::into_raw(object), ROUNDS) }, ROUNDS);
            }
        }
    };
}

macro_rules! convention {
    ($usual:ident, $other:ident) => {
        mod $usual {
            use super::*;

            interface!(First $usual $other
                concat!("signatures_", stringify!($usual), "_first"),
                concat!("signatures_", stringify!($usual), "_drive_first"));
            interface!(Second $usual $other
                concat!("signatures_", stringify!($usual), "_second"),
                concat!("signatures_", stringify!($usual), "_drive_second"));

            /// Names no convention, so its overrides inherit theirs.
            #[class]
            struct Both { #[base] first: First, #[base] second: Second, base: i32 }

            #[methods]
            impl Both {
                fn new() -> impl Ctor<Self> {
                    ctor!(Self { first: ctor!(First {}), second: ctor!(Second {}), base: 100 })
                }
                #[overrides]
                fn number(&self, a: i32, b: i8) -> i32 { self.base + a * i32::from(b) }
                #[overrides]
                fn tally(&self, tally: Tally, d: f64) -> Tally {
                    Pair { first: self.base + tally.second, second: d as i32 }
                }
                #[overrides]
                fn other(&self, a: i32) -> Tally { Pair { first: a, second: self.base } }
            }

            /// Its own convention is for new methods, and not for the one that it overrides.
            #[class($other)]
            struct Grandchild { #[base] both: Both }

            #[methods]
            impl Grandchild {
                #[overrides]
                fn tally(&self, tally: Tally, d: f64) -> Tally { direct!(self.both.tally(tally, d)) }
            }

            #[test]
            fn rust_calls_cpp_directly_and_through_thunks() {
                First::check_cpp_object();
                Second::check_cpp_object();
            }

            #[test]
            fn cpp_calls_rust_directly_and_through_thunks() {
                let new = || Owned::new(ctor!(Grandchild { both: Both::new() }));
                First::check_from_cpp(Owned::upcast(new()));
                Second::check_from_cpp(Owned::upcast(new()));
            }
        }
    };
}

convention!(thiscall, stdcall);
convention!(stdcall, cdecl);
convention!(cdecl, thiscall);

#[class(unsafe(extern), stdcall)]
struct Counter {
    base: i32,
}

#[methods]
impl Counter {
    #[link_name = "signatures_with_stdcall"]
    fn with_stdcall(&self, a: i32) -> Tally;
    #[method(cdecl)]
    #[link_name = "signatures_with_cdecl"]
    fn with_cdecl(&self, a: i32) -> Tally;
    #[link_name = "signatures_small"]
    fn small(a: i32) -> Tally;
    #[link_name = "signatures_odd"]
    fn odd(a: i8) -> Pair<Array<u8, 3>, i8>;
}

#[test]
fn non_virtual_and_static_members_have_conventions_too() {
    stack!(let counter = ctor!(Counter { base: 100 }));
    with_steady_stack(|| {
        assert_eq!(counter.with_stdcall(1), Pair { first: 100, second: 1 });
        assert_eq!(counter.with_cdecl(2), Pair { first: 2, second: 100 });
        assert_eq!(Counter::small(3), Pair { first: 3, second: -3 });
        assert_eq!(Counter::odd(-4), Pair { first: Array { items: [1, 2, 3] }, second: -4 });
    });
}
