//! Rust and C++ use each other's objects, with no glue in between.
//!
//! `cpp/tour.cpp` declares `Shape` and `Named`, and implements both in a `Circle`. This file
//! implements both in a `Square`. Each language then calls, casts and deletes the other's object.

use std::ffi::{CStr, c_char};
use vtable_rt::prelude::*;

// The classes of C++. `unsafe(extern)` promises that each one mirrors its declaration there.

#[class(unsafe(extern), name = "tour::Shape")]
struct Shape {}

#[methods]
impl Shape {
    #[virt]
    fn drop(&self) {}
    #[virt(pure, const)]
    fn area(&self) -> f64;
}

#[class(unsafe(extern), name = "tour::Named")]
struct Named {}

#[methods]
impl Named {
    #[virt(pure, const)]
    fn name(&self) -> *const c_char;
}

#[class(unsafe(extern), name = "tour::Circle")]
struct Circle {
    #[base]
    shape: Shape,
    #[base]
    named: Named,
    radius: f64,
}

#[methods]
impl Circle {
    #[overrides]
    fn drop(&self);
    #[overrides]
    fn area(&self) -> f64;
    #[overrides]
    fn name(&self) -> *const c_char;
}

unsafe extern "C" {
    safe fn tour_new_circle(radius: f64) -> *mut Shape;
    fn tour_use_and_delete(shape: *mut Shape);
}

// A class of Rust.

#[class]
struct Square {
    #[base]
    shape: Shape,
    #[base]
    named: Named,
    side: f64,
}

#[methods]
impl Square {
    fn new(side: f64) -> impl Ctor<Self> {
        ctor!(Self { shape: ctor!(Shape {}), named: ctor!(Named {}), side })
    }

    #[overrides]
    fn drop(&self) {
        println!("Rust: ~Square()");
    }

    #[overrides]
    fn area(&self) -> f64 {
        self.side * self.side
    }

    #[overrides]
    fn name(&self) -> *const c_char {
        c"square".as_ptr()
    }
}

fn cpp_uses_a_rust_object() {
    let square = Owned::new(Square::new(3.0));
    println!("{}\n", layout::<Square>());
    println!("{}\n", dump(&square));

    let shape = Owned::into_raw(Owned::upcast::<Shape>(square));
    // SAFETY: the shape is alive, and C++ is now its only owner.
    unsafe { tour_use_and_delete(shape) };
}

fn rust_uses_a_cpp_object() {
    // SAFETY: the shape comes from `new`, and nobody else deletes it.
    let shape = unsafe { Owned::from_raw(tour_new_circle(2.0)) };
    let circle = shape.dynamic_cast::<Circle>().expect("C++ made a Circle");
    println!("{}\n", dump(circle));

    println!("Rust: shape.area() is {:.2}", shape.area());
    println!("Rust: dynamic_cast::<Circle> finds radius {:.2}", circle.radius);
    if let Some(named) = shape.dynamic_cast::<Named>() {
        // SAFETY: a circle's name is a string literal.
        let name = unsafe { CStr::from_ptr(named.name()) };
        println!("Rust: dynamic_cast::<Named> finds {name:?}");
    }
    if shape.dynamic_cast::<Square>().is_none() {
        println!("Rust: dynamic_cast::<Square> finds nothing");
    }
    println!("Rust: drop(shape)");
    drop(shape);
}

pub(crate) fn main() {
    println!("== C++ uses a Rust object ==\n");
    cpp_uses_a_rust_object();
    println!("\n== Rust uses a C++ object ==\n");
    rust_uses_a_cpp_object();
}
