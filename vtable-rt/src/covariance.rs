//! Converts an override's result to that of the method that it overrides.
//!
//! The macros cannot name the overridden method's result, so they have rustc infer it from that
//! method's signature. A closure that is never called carries the answer to a constant.

use crate::{
    Upcast,
    route::{Reader, Route},
    thunk::{Adjustment, Shift, Thunk},
};
use core::{arch::asm, marker::PhantomData, ptr};

/// An override returns a pointer to `Own` where its base returns one to `Inherited`.
pub struct Returns<Own, Inherited>(PhantomData<(*mut Own, *mut Inherited)>);

impl<Own, Inherited> Returns<Own, Inherited> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);
}

impl<T> Returns<T, T> {
    /// Two spellings of one type, which need not be a class.
    pub fn conversion(self) -> Shift<0> {
        Shift
    }
}

/// What method lookup falls back to where the types differ.
pub trait ToBase<Own, Inherited>: Sized {
    /// The upcast.
    fn conversion(self) -> impl Thunk
    where
        Own: Covariant<Inherited>,
    {
        Returns::<Own, Inherited>::NEW
    }
}

impl<Own, Inherited> ToBase<Own, Inherited> for Returns<Own, Inherited> {}

#[diagnostic::on_unimplemented(
    message = "this override returns `{Self}`, which does not convert to the `{Inherited}` of the method that it overrides",
    label = "return `{Inherited}`, or a class that has it as a base exactly once"
)]
pub trait Covariant<Inherited> {
    const ROUTE: Route;
}

#[diagnostic::do_not_recommend]
impl<Own: Upcast<Inherited>, Inherited> Covariant<Inherited> for Own {
    const ROUTE: Route = Route::to(Own::RECORD, Own::SUBOBJECT);
}

impl<Own: Covariant<Inherited>, Inherited> Thunk for Returns<Own, Inherited> {
    const ADJUSTMENT: Adjustment = Adjustment::new(0, 0, Own::ROUTE);
}

/// Whether the conversion makes the ABI add a slot.
pub const fn moves_pointer<Conversion: Thunk>(_: fn() -> Conversion) -> bool {
    let route = Conversion::ADJUSTMENT.route();
    route.is_virtual() || route.offset != 0
}

/// A result that can be covariant.
pub trait Pointer {
    /// The address of the base.
    ///
    /// # Safety
    /// The conversion must be one from what this points to.
    unsafe fn convert<Conversion: Thunk>(self) -> *const u8;
}

impl<T> Pointer for &T {
    #[inline(always)]
    unsafe fn convert<Conversion: Thunk>(self) -> *const u8 {
        // SAFETY: the object is alive.
        unsafe { Conversion::ADJUSTMENT.apply(ptr::from_ref(self).cast()) }
    }
}

impl<T> Pointer for *const T {
    #[inline(always)]
    unsafe fn convert<Conversion: Thunk>(self) -> *const u8 {
        if self.is_null() {
            return self.cast();
        }
        // SAFETY: this reader takes any address.
        unsafe { Conversion::ADJUSTMENT.route().follow_with::<Untrusted>(self.cast()) }
    }
}

impl<T> Pointer for *mut T {
    #[inline(always)]
    unsafe fn convert<Conversion: Thunk>(self) -> *const u8 {
        // SAFETY: the caller's promise.
        unsafe { self.cast_const().convert::<Conversion>() }
    }
}

/// Safe code can return any raw pointer, and the way to a virtual base is in the object. Loads that
/// the compiler cannot see assume nothing: a wrong pointer gives another, or a fault that ends the
/// process.
struct Untrusted;

macro_rules! load {
    ($address:ident, $x86:literal, $arm:literal) => {{
        let value;
        #[cfg(not(target_arch = "aarch64"))]
        // SAFETY: see `Untrusted`.
        unsafe { asm!($x86, lateout(reg) value, in(reg) $address, options(nostack, preserves_flags, readonly)) };
        #[cfg(target_arch = "aarch64")]
        // SAFETY: see `Untrusted`.
        unsafe { asm!($arm, lateout(reg) value, in(reg) $address, options(nostack, preserves_flags, readonly)) };
        value
    }};
}

impl Reader for Untrusted {
    #[inline(always)]
    unsafe fn pointer(address: *const *const u8) -> *const u8 {
        load!(address, "mov {0}, [{1}]", "ldr {0}, [{1}]")
    }

    #[inline(always)]
    unsafe fn int(address: *const i32) -> i32 {
        load!(address, "mov {0:e}, [{1}]", "ldr {0:w}, [{1}]")
    }
}
