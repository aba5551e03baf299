//! Every feature of the macros, under strict lints and without a prelude.
//!
//! Two crates compile this folder: one of edition 2021 that renames the runtime, and one of edition
//! 2024 that only has a re-export. Each calls it `crate::runtime`.

#![no_implicit_prelude]
#![deny(
    warnings,
    missing_docs,
    rust_2018_idioms,
    unreachable_pub,
    unused_qualifications,
    unused_results,
    clippy::pedantic,
    clippy::undocumented_unsafe_blocks
)]
#![allow(clippy::missing_panics_doc)]

pub mod diamond;
pub mod foreign;
pub mod generated;
pub mod identifiers;
#[cfg(feature = "std")]
pub mod shadows;
pub mod values;

/// Uses the classes, and panics at a wrong result.
pub fn check() {
    diamond::check();
    foreign::check();
    generated::check();
    identifiers::check();
    #[cfg(feature = "std")]
    shadows::check();
    values::check();
}
