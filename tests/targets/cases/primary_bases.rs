#![no_std]

use vtable_rt::prelude::*;

macro_rules! classes {
    ($($(#[$repr:meta])? $name:ident { $($members:tt)* } $($method:ident)?;)*) => {$(
        #[class]
        $(#[$repr])?
        pub struct $name { $($members)* }
        #[methods]
        impl $name { $(#[virt] fn $method(&self) {})? }
    )*};
}

classes! {
    Empty {};
    Left { #[base] empty: Empty };
    Right { #[base] empty: Empty };
    Both { #[base] left: Left, #[base] right: Right };
    #[repr(align(16))] Wide {};

    Plain { #[base] left: Left } plain;
    Staggered { #[base] both: Both } staggered;
    Widened { #[base] wide: Wide } widened;
    Filled { #[base] both: Both, field: u8 } filled;
    Hollow { none: [u8; 0] } hollow;

    OverPlain { #[base(virtual)] plain: Plain };
    OverFilled { #[base(virtual)] filled: Filled };
    BesidePlain { #[base] plain: Plain, #[base(virtual)] widened: Widened };
    AfterPlain { #[base(virtual)] plain: Plain, #[base(virtual)] a: Staggered, #[base(virtual)] b: Widened };
}

#[class]
pub struct OverStaggered { #[base(virtual)] staggered: Staggered } //~ aarch64-apple-darwin | OverStaggered | give `Staggered` a field //~ x86_64-apple-darwin | OverStaggered | give `Staggered` a field
#[methods]
impl OverStaggered {}

#[class]
pub struct OverWidened { #[base(virtual)] widened: Widened } //~ aarch64-apple-darwin | OverWidened | give `Widened` a field //~ x86_64-apple-darwin | OverWidened | give `Widened` a field
#[methods]
impl OverWidened {}

#[class]
pub struct OverHollow { #[base(virtual)] hollow: Hollow } //~ aarch64-apple-darwin | OverHollow | give `Hollow` a field //~ x86_64-apple-darwin | OverHollow | give `Hollow` a field
#[methods]
impl OverHollow {}

// The base has reported it.
classes! { Heir { #[base(virtual)] base: OverStaggered }; }
