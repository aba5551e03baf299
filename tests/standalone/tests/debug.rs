//! `#[derive(Debug)]` prints bases and fields, and nothing that the macros add.

use objects::prelude::*;
use std::{ops::Range, time::Duration};
use vtable_standalone::features::identifiers::r#mod;

#[class(crate = objects)]
#[derive(Debug)]
struct Timer<I: Iterator> {
    #[base]
    r#ref: r#mod::r#struct,
    größe: u8,
    // A field that may be a class has a gap before it.
    left: Duration,
    next: Option<I::Item>,
}

#[methods]
impl<I: Iterator> Timer<I> {}

#[test]
fn only_declared_members_are_printed() {
    let base = ctor!(r#mod::r#struct { r#type: 1 });
    stack!(let timer = ctor!(Timer::<Range<u8>> { r#ref: base, größe: 2, left: Duration::ZERO, next: Some(3) }));
    assert_eq!(
        format!("{timer:?}"),
        "Timer { ref: struct { type: 1 }, größe: 2, left: 0ns, next: Some(3) }"
    );
}
