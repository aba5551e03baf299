//! The Itanium and Microsoft C++ ABIs as plain data.
//!
//! The rules fall in two groups. Structure (slot order, RTTI records, symbol names) follows from
//! the declarations in a `Hierarchy`. Numbers (sizes, offsets) depend on field types, so [`layout`]
//! consists of `const fn`s that a compiler can run once it knows those types.
//!
//! Both groups number the subobjects of a class alike: 0 is the class itself, followed by its
//! non-virtual bases, depth first in declaration order. Then comes each virtual base, once, with its
//! own non-virtual bases.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod covariance;
pub mod layout;
pub mod own_slot;
pub mod passing;
mod target;

#[cfg(feature = "alloc")]
mod hierarchy;
#[cfg(feature = "alloc")]
pub mod names;
#[cfg(feature = "alloc")]
pub mod rtti;
#[cfg(feature = "alloc")]
pub mod tables;

#[cfg(feature = "alloc")]
pub use hierarchy::{
    Base, Class, ClassId, DESTRUCTOR, Dispatch, Hierarchy, Method, Object, Subobject,
};
pub use target::{Abi, Arch, Convention, Os, Target};
