//! Converts an override's result to that of the method that it overrides.
//!
//! The macros cannot name the overridden method's result, so they have rustc infer it from that
//! method's signature. A closure that is never called carries the answer to a constant.

use super::thunk::{Adjustment, Thunk};
use crate::{
    Upcast,
    storage::route::{Reader, Route},
};
use core::{arch::asm, marker::PhantomData, ptr};

/// An override returns a pointer to `Own` where its base returns one to `Inherited`.
pub struct Returns<Own, Inherited>(PhantomData<(*mut Own, *mut Inherited)>);

impl<Own, Inherited> Returns<Own, Inherited> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);
}

/// The conversion between two spellings of one type, which need not be a class.
pub struct Identity;
/// The conversion to a base.
pub struct ToItsBase;

impl<T> Returns<T, T> {
    /// Says which conversion it is.
    pub fn conversion(self) -> PhantomData<(*mut T, *mut T, Identity)> {
        PhantomData
    }
}

/// What method lookup falls back to where the types differ.
pub trait ToBase<Own, Inherited>: Sized {
    /// Says which conversion it is.
    fn conversion(self) -> PhantomData<(*mut Own, *mut Inherited, ToItsBase)> {
        PhantomData
    }
}

impl<Own, Inherited> ToBase<Own, Inherited> for Returns<Own, Inherited> {}

#[diagnostic::on_unimplemented(
    message = "this override returns `{Self}`, which does not convert to the `{Inherited}` of the method that it overrides",
    label = "return `{Inherited}`, or a class that has it as a base exactly once"
)]
pub trait Covariant<Inherited, Via> {
    const ROUTE: Route;
}

#[diagnostic::do_not_recommend]
impl<T> Covariant<T, Identity> for T {
    const ROUTE: Route = Route::HERE;
}

#[diagnostic::do_not_recommend]
impl<Own: Upcast<Inherited>, Inherited> Covariant<Inherited, ToItsBase> for Own {
    const ROUTE: Route = Route::to(Own::RECORD, Own::SUBOBJECT);
}

/// The route of a conversion.
pub const fn route_of<Own: Covariant<Inherited, Via>, Inherited, Via>(
    _: fn() -> PhantomData<(*mut Own, *mut Inherited, Via)>,
) -> Route {
    Own::ROUTE
}

/// Compiles only if there is such a conversion.
pub fn must_convert<Own: Covariant<Inherited, Via>, Inherited, Via>(
    _: PhantomData<(*mut Own, *mut Inherited, Via)>,
) {
}

/// A class whose method number `METHOD` has a result that converts to that of subobject `BASE`.
///
/// # Safety
/// The route must be that of the conversion.
pub unsafe trait Converts<const METHOD: usize, const BASE: usize> {
    /// The way from one result to the other.
    const ROUTE: Route;
}

/// That conversion as a [`Thunk`].
pub struct Converted<T, const METHOD: usize, const BASE: usize>(PhantomData<T>);

impl<T: Converts<METHOD, BASE>, const METHOD: usize, const BASE: usize> Thunk
    for Converted<T, METHOD, BASE>
{
    const ADJUSTMENT: Adjustment = Adjustment::new(0, 0, T::ROUTE);
}

/// Whether the conversion makes the ABI add a slot.
pub const fn moves_pointer<Conversion: Thunk>() -> bool {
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
        unsafe { Conversion::apply(ptr::from_ref(self).cast()) }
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
