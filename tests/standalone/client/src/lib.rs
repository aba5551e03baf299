//! The library's classes again in edition 2024, and one that derives from both copies.

#![no_std]

#[path = "../../src/features/mod.rs"]
pub mod features;

use runtime::prelude::*;
use vtable_standalone::{features::identifiers::r#mod, runtime};

/// Derives from a class of each edition.
#[class(crate = runtime)]
pub struct Both {
    /// From the other crate.
    #[base(virtual)]
    pub old: r#mod::r#struct,
    /// From this one.
    #[base]
    pub new: features::values::Desk,
}

#[methods]
impl Both {
    /// Itself.
    #[overrides]
    pub fn r#gen(&self) -> &Both {
        self
    }
}

/// Uses the classes of both crates, and panics at a wrong result.
pub fn check() {
    vtable_standalone::features::check();
    features::check();
    stack!(let both = ctor!(Both { old: ctor!(r#mod::r#struct { r#type: 1 }), new: ctor!(features::values::Desk {}) }));
    assert!(both.old.r#gen().dynamic_cast::<Both>().is_some());
}

#[test]
fn every_feature_works_in_both_editions() {
    check();
}
