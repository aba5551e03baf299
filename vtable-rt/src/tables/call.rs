//! Virtual calls, and the check that an override matches what it overrides.

use super::thunk::Thunk;
use core::marker::PhantomData;

/// The `this` of a member function: a subobject's address, borrowed for `'a`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct This<'a>(*const u8, PhantomData<&'a ()>);

impl<'a> This<'a> {
    #[cfg(feature = "std")]
    #[inline(always)]
    pub(crate) fn address(self) -> *mut u8 {
        self.0.cast_mut()
    }

    /// The object that a thunk leads to.
    ///
    /// # Safety
    /// The thunk must lead from this subobject to a live `T`.
    #[inline(always)]
    pub unsafe fn owner<T, Step: Thunk>(self) -> &'a T {
        // SAFETY: the caller's promise.
        let owner = unsafe { Step::apply(self.0) };
        // SAFETY: the `T` lives at least as long as its subobject is borrowed.
        unsafe { &*(owner as *const T) }
    }

    /// As [`Self::owner`], for a method that may free the object.
    ///
    /// # Safety
    /// As for that.
    #[inline(always)]
    pub unsafe fn owner_raw<T, Step: Thunk>(self) -> *mut T {
        // SAFETY: the caller's promise.
        unsafe { Step::apply(self.0) as *mut T }
    }
}

/// The address that the vptr at `subobject` holds.
///
/// # Safety
/// `subobject` must start with a vptr that a constructor has set.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn vptr(subobject: *const u8) -> *const *const () {
    // SAFETY: the caller's promise. The vptr of a packed class may lie at any address.
    unsafe { (*(subobject as *const Unaligned<_>)).0 }
}

/// Reads as `read_unaligned` does, without the hundred instructions of that in a debug build.
#[repr(C, packed)]
pub(crate) struct Unaligned<T>(pub(crate) T);

/// Word `index` of the table of `subobject`; the prefix has negative numbers.
///
/// # Safety
/// As [`vptr`], and the table must have that word.
#[inline(always)]
pub(crate) unsafe fn table_word(subobject: *const u8, index: isize) -> *const () {
    // SAFETY: the caller promises a vptr.
    let table = unsafe { vptr(subobject) };
    // SAFETY: the caller promises the word. Tables are initialised and outlive their objects.
    unsafe { *table.wrapping_offset(index) }
}

/// The function in a slot of the table of `this`.
///
/// # Safety
/// `this` must start with a vptr whose table has that slot.
#[inline(always)]
pub unsafe fn slot(this: *const u8, index: usize) -> *const () {
    // SAFETY: the caller's promise.
    unsafe { table_word(this, index as isize) }
}

/// Carries a method's parameter and result types to the classes that override it.
pub struct Signature<F>(PhantomData<fn(F) -> F>);

impl<F> Signature<F> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);

    /// Compiles only if the override has the same signature.
    pub const fn overridden<Override: SameSignature<F>>(self) -> Signature<Override> {
        Signature::NEW
    }

    /// Compiles only if the other method has the same signature.
    pub const fn shares_offset_with<Other: SameOffset<F>>(self, _: Signature<Other>) {}
}

#[diagnostic::on_unimplemented(
    message = "two bases of this virtual base have different methods of one Rust name",
    label = "rename one of them; C++ gives each a vcall offset of its own",
    note = "one is `{Self}`, and the other `{Other}`"
)]
pub trait SameOffset<Other> {}

impl<F> SameOffset<F> for F {}

/// Holds for a signature and itself.
#[diagnostic::on_unimplemented(
    message = "this override's signature differs from the method that it overrides",
    label = "give it the same parameter and result types",
    note = "the base declares `{Inherited}`",
    note = "the override is `{Self}`"
)]
pub trait SameSignature<Inherited> {}

impl<F> SameSignature<F> for F {}

/// Never implemented: the bound on the `direct!` form of a pure method.
#[diagnostic::on_unimplemented(
    message = "this method is pure in `{Self}`, so `direct!` has no body to call",
    label = "remove the call, or give the method a body in `{Self}`"
)]
pub trait Callable<'a>: sealed::Sealed {}

/// Never implemented: the bound on the `direct!` form of a method that only a symbol can reach.
#[diagnostic::on_unimplemented(
    message = "in the Microsoft ABI, `direct!` cannot reach this method through the table of `{Self}`",
    label = "give the method a `#[link_name]` in `{Self}`"
)]
pub trait Linkable<'a>: sealed::Sealed {}

/// Never implemented: the bound on the `direct!` form of a method that a partial class inherits.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is known only in part, and may have a body of its own for this method",
    label = "declare the method in `{Self}` too, with `#[overrides]` and no body"
)]
pub trait Redeclared<'a>: sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}
