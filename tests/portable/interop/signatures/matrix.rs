//! Every kind of value, as argument and result, over every route between the two languages.

#![expect(clippy::too_many_arguments, reason = "the calls must run out of registers")]

use super::{
    frame::{Address, Arguments, Frame, check, receive},
    values::*,
};
use std::ptr;
use vtable_rt::prelude::*;

/// Pushes the base after it away from the start of the object.
#[class]
struct Padding {}

#[methods]
impl Padding {
    #[virt]
    fn pad(&self) {}
}

/// Declares the classes of `signature_matrix.cpp` and their subclasses, and a test for each type.
macro_rules! matrix {
    ($($(#[$cfg:meta])* $name:ident: $T:ty, $member:literal $static:literal;)*) => {
        matrix! { @classes $([$(#[$cfg])*] $name $T, $member $static
            (first: $T, a: i32, b: i64, x: f64, y: f64, z: f64, second: $T, third: $T, c: i8,
                w: f32, fourth: $T, d: u16)
            (first, a, b, x, y, z, second, third, c, w, fourth, d)
        )* }
    };
    (@classes $([$($cfg:tt)*] $name:ident $T:ty, $member:literal $static:literal
        ($($parameters:tt)*) $arguments:tt
    )*) => {
        #[class(unsafe(extern), struct, name = "signatures::Probe")]
        struct Probe { frame: Address }
        #[methods]
        impl Probe {
            fn new(frame: Address) -> impl Ctor<Self> { ctor!(Self { frame }) }
            $($($cfg)* #[virt] fn $name(&self, $($parameters)*) -> $T;)*
        }

        #[class(unsafe(extern), struct, name = "signatures::Twin")]
        struct Twin {}
        #[methods]
        impl Twin {
            $($($cfg)* #[virt(pure)] fn $name(&self, $($parameters)*) -> $T;)*
        }

        #[class(unsafe(extern))]
        struct Members { frame: Address }
        #[methods]
        impl Members {
            $($($cfg)* #[link_name = $member] fn $name(&self, $($parameters)*) -> $T;)*
        }

        #[class(unsafe(extern))]
        struct Statics {}
        #[methods]
        impl Statics {
            $($($cfg)* #[link_name = $static] fn $name($($parameters)*) -> $T;)*
        }

        /// Both bases introduce each method, so both ABIs need thunks.
        #[class]
        struct Both { #[base] probe: Probe, #[base] twin: Twin, own_frame: Address }
        #[methods]
        impl Both {
            $($($cfg)* #[overrides] fn $name(&self, $($parameters)*) -> $T {
                receive(self.own_frame, $arguments)
            })*
        }

        #[class]
        struct Forwarder { #[base] padding: Padding, #[base] probe: Probe }
        #[methods]
        impl Forwarder {
            $($($cfg)* #[overrides] fn $name(&self, $($parameters)*) -> $T {
                direct!(self.probe.$name $arguments)
            })*
        }

        /// Has the table of a `Twin` but no C++ ancestor, so its slots have no panic guard.
        #[class]
        struct Native { frame: Address }
        #[methods]
        impl Native {
            $($($cfg)* #[virt] fn $name(&self, $($parameters)*) -> $T {
                receive(self.frame, $arguments)
            })*
        }

        $($($cfg)* #[test] fn $name() {
            unsafe extern "C" {
                #[link_name = concat!("call_Probe_", stringify!($name))]
                safe fn cpp_calls_probe(object: &Probe, frame: Address);
                #[link_name = concat!("call_Twin_", stringify!($name))]
                safe fn cpp_calls_twin(object: &Twin, frame: Address);
            }
            check_routes::<$T>(&Calls {
                cpp_calls_probe,
                cpp_calls_twin,
                probe: |object, $arguments| object.$name $arguments,
                twin: |object, $arguments| object.$name $arguments,
                member: |object, $arguments| object.$name $arguments,
                static_member: |$arguments| Statics::$name $arguments,
            });
        })*
    };
}

matrix! {
    one_byte: Array<u8, 1>, "member_one_byte" "static_one_byte";
    two_bytes: Pair<i8, u8>, "member_two_bytes" "static_two_bytes";
    three_bytes: Array<u8, 3>, "member_three_bytes" "static_three_bytes";
    four_bytes: Pair<i16, u16>, "member_four_bytes" "static_four_bytes";
    four_bytes_with_an_odd_array: Pair<Array<u8, 3>, i8>,
        "member_four_bytes_with_an_odd_array" "static_four_bytes_with_an_odd_array";
    eight_bytes: Slot, "member_eight_bytes" "static_eight_bytes";
    twelve_bytes: Array<i32, 3>, "member_twelve_bytes" "static_twelve_bytes";
    sixteen_bytes: Pair<i64, u64>, "member_sixteen_bytes" "static_sixteen_bytes";
    twenty_four_bytes: Array<i64, 3>, "member_twenty_four_bytes" "static_twenty_four_bytes";
    sixty_four_bytes: Matrix, "member_sixty_four_bytes" "static_sixty_four_bytes";
    one_float: Array<f32, 1>, "member_one_float" "static_one_float";
    three_floats: Array<f32, 3>, "member_three_floats" "static_three_floats";
    one_double: Array<f64, 1>, "member_one_double" "static_one_double";
    two_doubles: Pair<f64, f64>, "member_two_doubles" "static_two_doubles";
    four_doubles: Array<f64, 4>, "member_four_doubles" "static_four_doubles";
    float_and_integer: Pair<f32, i32>, "member_float_and_integer" "static_float_and_integer";
    byte_and_double: Pair<i8, f64>, "member_byte_and_double" "static_byte_and_double";
    nested: Pair<Pair<f32, f32>, Pair<bool, Colour>>, "member_nested" "static_nested";
    packed: Packed, "member_packed" "static_packed";
    aligned_to_8: Aligned8<i32>, "member_aligned_to_8" "static_aligned_to_8";
    aligned_to_16: Aligned16<i32>, "member_aligned_to_16" "static_aligned_to_16";
    aligned_to_32: Aligned32<f64>, "member_aligned_to_32" "static_aligned_to_32";
    aligned_floats: Aligned16<Array<f32, 4>>, "member_aligned_floats" "static_aligned_floats";
    aligned_field: Pair<Aligned8<i32>, i32>, "member_aligned_field" "static_aligned_field";
    // Repeats the elements' alignment, as 32-bit MSVC demands. C++'s struct does not.
    aligned_elements: Aligned16<[Aligned16<i64>; 1]>,
        "member_aligned_elements" "static_aligned_elements";
    mixed_union: Either<f64, i32>, "member_mixed_union" "static_mixed_union";
    float_union: Either<Array<f32, 2>, f32>, "member_float_union" "static_float_union";
    transparent_float: Transparent<f32>, "member_transparent_float" "static_transparent_float";
    transparent_struct: Transparent<Slot>, "member_transparent_struct" "static_transparent_struct";
    plain_enum: Colour, "member_plain_enum" "static_plain_enum";
    byte_enum: Step, "member_byte_enum" "static_byte_enum";
    wide_enum: Wide, "member_wide_enum" "static_wide_enum";
    boolean: bool, "member_boolean" "static_boolean";
    long_integer: i64, "member_long_integer" "static_long_integer";
    double_float: f64, "member_double_float" "static_double_float";
    // Refused where g++ and clang disagree. It is last, so that no other slot moves.
    #[cfg(not(any(all(target_os = "linux", target_arch = "x86"), all(windows, target_env = "gnu"))))]
    empty: Empty, "member_empty" "static_empty";
}

#[class]
struct Heir {
    #[base]
    padding: Padding,
    #[base]
    probe: Probe,
}

#[methods]
impl Heir {}

/// The calls of the methods for one type.
struct Calls<T> {
    cpp_calls_probe: extern "C" fn(&Probe, Address),
    cpp_calls_twin: extern "C" fn(&Twin, Address),
    probe: fn(&Probe, Arguments<T>) -> T,
    twin: fn(&Twin, Arguments<T>) -> T,
    member: fn(&Members, Arguments<T>) -> T,
    static_member: fn(Arguments<T>) -> T,
}

unsafe extern "C" {
    safe fn signatures_set_static_frame(frame: Address);
    safe fn signatures_both(frame: Address, probe: &mut Option<&Probe>, twin: &mut Option<&Twin>);
}

/// Shows `visit` every object that can receive calls into `frame`, with a description.
fn callees(frame: Address, visit: &dyn Fn(&str, Callee<'_>)) {
    let (mut probe, mut twin) = (None, None);
    signatures_both(frame, &mut probe, &mut twin);
    visit("a C++ override", Callee::Probe(probe.unwrap()));
    visit("a C++ thunk", Callee::Twin(twin.unwrap()));

    stack!(let both = ctor!(Both {
        probe: Probe::new(ptr::null_mut()),
        twin: ctor!(Twin {}),
        own_frame: frame,
    }));
    visit("a Rust override", Callee::Probe(&both.probe));
    visit("a Rust thunk", Callee::Twin(&both.twin));

    stack!(let heir = ctor!(Heir { padding: ctor!(Padding {}), probe: Probe::new(frame) }));
    visit("an inherited C++ method", Callee::Probe(&heir.probe));
    stack!(let forwarder = ctor!(Forwarder {
        padding: ctor!(Padding {}),
        probe: Probe::new(frame),
    }));
    visit("an override that uses `direct!`", Callee::Probe(&forwarder.probe));

    stack!(let native = ctor!(Native { frame }));
    // SAFETY: a `Twin` is only a vptr, and the two classes have the same slots.
    visit("a Rust class", Callee::Twin(unsafe { &*ptr::from_ref(native).cast() }));

    stack!(let members = ctor!(Members { frame }));
    visit("a non-virtual member", Callee::Members(members));
    signatures_set_static_frame(frame);
    visit("a static member", Callee::Statics);
}

#[derive(Clone, Copy)]
enum Callee<'a> {
    Probe(&'a Probe),
    Twin(&'a Twin),
    Members(&'a Members),
    Statics,
}

fn check_routes<T: Sample>(calls: &Calls<T>) {
    check(|frame, route| {
        callees(frame, &|name, callee| {
            route(&format!("Rust calls {name}"), &|frame: &mut Frame<T>| {
                frame.result = match callee {
                    Callee::Probe(object) => (calls.probe)(object, frame.arguments()),
                    Callee::Twin(object) => (calls.twin)(object, frame.arguments()),
                    Callee::Members(object) => (calls.member)(object, frame.arguments()),
                    Callee::Statics => (calls.static_member)(frame.arguments()),
                }
            });
            let name = format!("C++ calls {name}");
            match callee {
                Callee::Probe(object) => route(&name, &|frame| {
                    (calls.cpp_calls_probe)(object, ptr::from_mut(frame).cast())
                }),
                Callee::Twin(object) => route(&name, &|frame| {
                    (calls.cpp_calls_twin)(object, ptr::from_mut(frame).cast())
                }),
                Callee::Members(_) | Callee::Statics => {}
            }
        })
    });
}
