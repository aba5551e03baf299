//! What one call carries, kept in memory so that caller and callee can be compared.

use super::values::Sample;
use fastrand::Rng;
use std::{cell::Cell, ptr};

/// Up to the registers of x86-64 and ARM64 and beyond. With a 16-byte `T`, the second or third one
/// finds a single register left, and the scalars after it show who got that register.
pub type Arguments<T> = (T, i32, i64, f64, f64, f64, T, T, i8, f32, T, u16);

/// Its tail padding has room for the five bytes that C++ gives to an empty `T`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Frame<T> {
    b: i64,
    doubles: [f64; 3],
    w: f32,
    a: i32,
    d: u16,
    c: i8,
    values: [T; 4],
    pub result: T,
}

impl<T: Sample> Frame<T> {
    fn sample(rng: &mut Rng) -> Self {
        Self {
            b: rng.i64(..),
            doubles: Sample::sample(rng),
            w: rng.f32(),
            a: rng.i32(..),
            d: rng.u16(..),
            c: rng.i8(..),
            values: Sample::sample(rng),
            result: T::sample(rng),
        }
    }

    pub fn arguments(&self) -> Arguments<T> {
        let Self { a, b, c, d, w, doubles: [x, y, z], values, .. } = *self;
        (values[0], a, b, x, y, z, values[1], values[2], c, w, values[3], d)
    }
}

/// Where a callee finds its [`Frame`], whatever the `T`.
pub type Address = *mut ();

/// Stores the arguments in the frame, and returns its result.
#[inline(never)]
pub fn receive<T: Copy>(frame: Address, arguments: Arguments<T>) -> T {
    let (first, a, b, x, y, z, second, third, c, w, fourth, d) = arguments;
    // SAFETY: `check` lends each callee a frame for the type that is under test.
    let frame = unsafe { &mut *frame.cast::<Frame<T>>() };
    let values = [first, second, third, fourth];
    *frame = Frame { a, b, c, d, w, doubles: [x, y, z], values, result: frame.result };
    frame.result
}

/// Makes a call with the arguments in the frame, and stores the result there.
type Route<'a, T> = &'a dyn Fn(&mut Frame<T>);

/// Runs `routes` with the callee's frame and a function that tests one named route.
pub fn check<T: Sample>(routes: impl FnOnce(Address, &dyn Fn(&str, Route<'_, T>))) {
    let callee = Cell::new(Frame::<T>::sample(&mut Rng::with_seed(0)));
    routes(ptr::from_ref(&callee).cast_mut().cast(), &|name, route| {
        let mut rng = Rng::with_seed(1);
        for _ in 0..8 {
            let mut caller = Frame::sample(&mut rng);
            callee.set(Frame::sample(&mut rng));
            let expected = Frame { result: callee.get().result, ..caller };
            route(&mut caller);
            assert_eq!(callee.get(), expected, "the arguments when {name}");
            assert_eq!(caller, expected, "the result when {name}");
        }
    });
}
