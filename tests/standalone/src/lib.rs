//! Bases for another crate to derive from, under strict lints and with the runtime renamed.

#![no_std]
#![no_implicit_prelude]
#![deny(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    unreachable_pub,
    unused_qualifications,
    unused_results,
    clippy::pedantic
)]

#[allow(unsafe_code)]
pub mod features;

pub use ::objects as runtime;

use ::objects::{CppType, Ctor, class, ctor, methods};

/// A size in two directions.
#[derive(CppType)]
#[cpp(crate = ::objects)]
#[repr(C)]
pub struct Extent {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

/// A type that subclasses cannot name.
#[cfg_attr(test, allow(dead_code))]
struct Secret(u8);

/// The root.
#[class(crate = ::objects, name = "geo::Shape")]
pub struct Shape {
    secret: Secret,
}

#[methods]
impl Shape {
    /// Makes one.
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { secret: Secret(1) })
    }
    #[virt]
    fn drop(&self) {}
    /// Its size.
    #[virt(pure)]
    pub fn extent(&self) -> Extent;
    /// Exists by this crate's `cfg`, which is not that of its test.
    #[cfg(not(test))]
    #[virt]
    pub fn sides(&self) -> u8 {
        self.secret.0
    }
}

/// A second root.
#[class(crate = ::objects)]
pub struct Named {}

#[methods]
impl Named {
    /// Its name.
    #[virt(rust)]
    pub fn name(&self) -> &'static str {
        "shape"
    }
}

/// Both.
#[class(crate = ::objects)]
pub struct Figure {
    /// The first base.
    #[base]
    pub shape: Shape,
    /// The second base.
    #[base]
    pub named: Named,
}

#[methods]
impl Figure {
    /// Makes one.
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { shape: Shape::new(), named: ctor!(Named {}) })
    }
}
