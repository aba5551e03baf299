//! Small integers, references, function pointers and the structs that only registers can carry.

use super::values::{Aligned16, Array, Empty, Pair, Sample, Step};
use std::{cell::Cell, hint::black_box, ptr};
use vtable_rt::prelude::*;

type Half = Aligned16<Array<f64, 2>>;
type Halves = Pair<Half, Half>;

/// What the compile error for an empty struct advises on 32-bit Linux, where the tests use g++.
#[cfg(all(target_os = "linux", target_arch = "x86"))]
type Tag = u8;
#[cfg(not(all(target_os = "linux", target_arch = "x86")))]
type Tag = Empty;

/// Declares an interface twice, and a class that implements both.
macro_rules! kinds {
    ($(fn $name:ident $(<$lifetime:lifetime>)? ($($parameters:tt)*) -> $result:ty $body:block)*) => {
        #[class(unsafe(extern))]
        struct Kinds {}
        #[methods]
        impl Kinds { $(#[virt(pure)] fn $name $(<$lifetime>)? ($($parameters)*) -> $result;)* }

        #[class(unsafe(extern))]
        struct Twin {}
        #[methods]
        impl Twin { $(#[virt(pure)] fn $name $(<$lifetime>)? ($($parameters)*) -> $result;)* }

        #[class]
        struct Computer { #[base] kinds: Kinds, #[base] twin: Twin, value: Cell<i32> }
        #[methods]
        impl Computer { $(#[overrides] fn $name $(<$lifetime>)? ($($parameters)*) -> $result $body)* }
    };
}

kinds! {
    fn widen(&self, a: i8, b: u8, c: i16, d: u16, e: bool, f: Step) -> i64 {
        i64::from(a) + i64::from(b) + i64::from(c) + i64::from(d) + i64::from(e) + f as i64
    }
    fn low_signed(&self, value: i32) -> i8 { value as i8 }
    fn low_unsigned(&self, value: i32) -> u16 { value as u16 }
    fn is_odd(&self, value: i32) -> bool { value & 1 == 1 }
    fn halve(&self, value: f32) -> f32 { value / 2.0 }
    fn own(&self) -> &Cell<i32> { &self.value }
    fn either<'a>(&self, first: Option<&'a i32>, second: Option<&'a i32>) -> Option<&'a i32> {
        first.or(second)
    }
    fn exchange(&self, place: &mut i32, value: i32) -> i32 { std::mem::replace(place, value) }
    fn visit(&self, visitor: Option<extern "C" fn(&i32) -> i32>) -> i32 {
        visitor.map_or(-1, |visitor| visitor(&self.value.get()))
    }
    fn same(&self, visitor: extern "C" fn(&i32) -> i32) -> extern "C" fn(&i32) -> i32 { visitor }
    fn set(&self, value: i32) -> Empty {
        self.value.set(value);
        Empty {}
    }
    fn tagged(&self, _: Tag, value: i32) -> i32 { value + 1 }
    fn ends(&self, a: Halves, b: Halves) -> f64 { a.first.value.items[0] - b.second.value.items[1] }
}

unsafe extern "C-unwind" {
    safe fn signatures_with_computer(visit: extern "C-unwind" fn(&Kinds, &Kinds));
    safe fn signatures_with_relay(target: &Kinds, visit: extern "C-unwind" fn(&Kinds));
}

extern "C" fn triple(value: &i32) -> i32 {
    3 * value
}

extern "C-unwind" fn check(object: &Kinds) {
    // The bits above each small value are set the wrong way, in case an extension is missing.
    let (ones, zeros) = black_box((-1_i32, 0x8080_i32));
    let sum = object.widen(zeros as i8, ones as u8, zeros as i16, ones as u16, true, Step::Back);
    assert_eq!(sum, -128 + 255 - 0x7f80 + 0xffff + 1 - 1);
    assert_eq!(i64::from(object.low_signed(0x1280)), -128);
    assert_eq!(i64::from(object.low_unsigned(-2)), 0xfffe);
    assert_eq!([0x102, 0x103].map(|value| i64::from(object.is_odd(value))), [0, 1]);
    assert_eq!(object.halve(-3.0), -1.5);

    assert_eq!(object.own().get(), 7);
    assert_eq!(object.set(11), Empty {});
    assert_eq!(object.visit(Some(triple)), 33);
    assert_eq!(object.visit(None), -1);
    assert_eq!(object.same(triple)(&5), 15);
    assert_eq!(object.own().replace(7), 11);

    let (mut first, second) = (1, 2);
    assert!(ptr::eq(object.either(Some(&first), Some(&second)).unwrap(), &first));
    assert!(ptr::eq(object.either(None, Some(&second)).unwrap(), &second));
    assert_eq!(object.either(None, None), None);
    assert_eq!((object.exchange(&mut first, 9), first), (1, 9));

    assert_eq!(object.tagged(Tag::sample(&mut fastrand::Rng::with_seed(0)), 41), 42);
    let half = |items| Aligned16 { value: Array { items } };
    let halves = |start| Pair { first: half([start, 0.0]), second: half([0.0, start + 0.5]) };
    assert_eq!(object.ends(halves(8.0), halves(1.0)), 6.5);
}

#[test]
fn rust_calls_cpp_directly_and_through_thunks() {
    extern "C-unwind" fn check_both(first: &Kinds, second: &Kinds) {
        check(first);
        check(second);
    }
    signatures_with_computer(check_both);
}

#[test]
fn cpp_calls_rust_directly_and_through_thunks() {
    stack!(let computer = ctor!(Computer {
        kinds: ctor!(Kinds {}),
        twin: ctor!(Twin {}),
        value: Cell::new(7),
    }));
    signatures_with_relay(&computer.kinds, check);
    // SAFETY: both interfaces are only a vptr, and they have the same slots.
    signatures_with_relay(unsafe { &*ptr::from_ref::<Twin>(&computer.twin).cast() }, check);
}
