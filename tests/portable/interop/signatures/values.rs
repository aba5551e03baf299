//! The types that cross by value, and random values of them. `signature_values.h` mirrors them.

use fastrand::Rng;
use std::fmt::{self, Debug};
use vtable_rt::prelude::*;

pub trait Sample: Copy + Debug + PartialEq {
    fn sample(rng: &mut Rng) -> Self;
}

macro_rules! samples {
    ($rng:ident: $($type:ty => $value:expr,)*) => {$(
        impl Sample for $type {
            fn sample($rng: &mut Rng) -> Self {
                $value
            }
        }
    )*};
}

samples! { rng:
    bool => rng.bool(),
    i8 => rng.i8(..), i16 => rng.i16(..), i32 => rng.i32(..), i64 => rng.i64(..),
    u8 => rng.u8(..), u16 => rng.u16(..), u32 => rng.u32(..), u64 => rng.u64(..),
    f32 => rng.f32() - 0.5, f64 => rng.f64() - 0.5,
    Colour => [Self::Red, Self::Green, Self::Blue][rng.usize(..3)],
    Step => [Self::Back, Self::Stay, Self::Forward][rng.usize(..3)],
    Wide => [Self::Low, Self::High][rng.usize(..2)],
}

impl<T: Sample, const N: usize> Sample for [T; N] {
    fn sample(rng: &mut Rng) -> Self {
        std::array::from_fn(|_| T::sample(rng))
    }
}

macro_rules! structs {
    ($($repr:tt $name:ident <$($T:ident),* $(; $N:ident)?> { $($field:ident: $type:ty),* })*) => {$(
        #[derive(CppType, Clone, Copy, Debug, PartialEq)]
        #[repr $repr]
        pub struct $name<$($T),* $(, const $N: usize)?> { $(pub $field: $type),* }

        impl<$($T: Sample),* $(, const $N: usize)?> Sample for $name<$($T),* $(, $N)?> {
            fn sample(_rng: &mut Rng) -> Self {
                Self { $($field: Sample::sample(_rng)),* }
            }
        }
    )*};
}

structs! {
    (C) Array<T; N> { items: [T; N] }
    (C) Pair<A, B> { first: A, second: B }
    (C, align(8)) Aligned8<T> { value: T }
    (C, align(16)) Aligned16<T> { value: T }
    (C, align(32)) Aligned32<T> { value: T }
    (C, packed) Packed<> { tag: u8, value: u32 }
    (C) Empty<> {}
    (transparent) Transparent<T> { value: T }
}

pub type Slot = Array<u64, 1>;
pub type Matrix = Array<f32, 16>;

#[derive(CppType, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum Colour {
    Red,
    Green,
    Blue = 70000,
}

#[derive(CppType, Clone, Copy, Debug, PartialEq)]
#[repr(i8)]
pub enum Step {
    Back = -1,
    Stay,
    Forward,
}

#[derive(CppType, Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub enum Wide {
    Low = 1,
    High = 1 << 40,
}

/// Always holds `first`; `second` is there to change how it is passed.
#[derive(CppType, Clone, Copy)]
#[repr(C)]
pub union Either<A: Copy, B: Copy> {
    first: A,
    second: B,
}

impl<A: Copy, B: Copy> Either<A, B> {
    fn get(self) -> A {
        // SAFETY: every value is made with `first`.
        unsafe { self.first }
    }
}

impl<A: Sample, B: Copy> Sample for Either<A, B> {
    fn sample(rng: &mut Rng) -> Self {
        Self { first: A::sample(rng) }
    }
}

impl<A: Sample, B: Copy> PartialEq for Either<A, B> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<A: Sample, B: Copy> Debug for Either<A, B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
