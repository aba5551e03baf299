#![no_std]

use vtable_rt::prelude::*;

macro_rules! classes {
    ($($name:ident $(as $cpp:literal)? { $($members:tt)* } $(#[$kind:ident])?;)*) => {$(
        #[class($(name = $cpp)?)]
        pub struct $name { $($members)* }
        #[methods]
        impl $name { $(#[$kind] fn itself(&self) -> &$name { self })? }
    )*};
}

classes! {
    Top as "Top" { field: u8 } #[virt];
    Narrows as "Narrows" { #[base(virtual)] top: Top } #[overrides];
    Keeps as "Keeps" { #[base(virtual)] top: Top };
    Early as "Early" { #[base] narrows: Narrows, #[base] keeps: Keeps } #[overrides];
    Late as "Late" { #[base] keeps: Keeps, #[base] narrows: Narrows } #[overrides];

    OverEarly as "OverEarly" { #[base] early: Early } #[overrides];
    WithoutOverride as "WithoutOverride" { #[base] late: Late };
    UnknownToCpp { #[base] late: Late } #[overrides];
}

#[class(name = "OverLate")]
pub struct OverLate { #[base] late: Late } //~ x86_64-pc-windows-msvc | OverLate | slot of `Narrows::itself //~ i686-pc-windows-msvc | OverLate | list first //~ aarch64-pc-windows-msvc | OverLate | list first
#[methods]
impl OverLate { #[overrides] fn itself(&self) -> &OverLate { self } }

// The base has reported it.
classes! { Heir as "Heir" { #[base] base: OverLate } #[overrides]; }
