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

type NotSend = core::marker::PhantomData<*const ()>;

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
    Hollow { marker: NotSend } hollow;

    OverPlain { #[base(virtual)] plain: Plain };
    UnknownToCpp { #[base(virtual)] hollow: Hollow };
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

#[class(name = "OverHollow")]
pub struct OverHollow { #[base(virtual)] hollow: Hollow } //~ i686-unknown-linux-gnu | OverHollow | `PhantomData //~ aarch64-unknown-linux-gnu | OverHollow | `PhantomData //~ x86_64-pc-windows-gnu | OverHollow | `PhantomData //~ aarch64-apple-darwin | OverHollow | `PhantomData //~ x86_64-apple-darwin | OverHollow | `PhantomData
#[methods]
impl OverHollow {}

// The base has reported it.
classes! { Heir { #[base(virtual)] base: OverStaggered }; }
