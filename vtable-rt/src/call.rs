//! Virtual calls, and the check that an override matches what it overrides.

use core::marker::PhantomData;

/// The `this` of a member function: a subobject's address, borrowed for `'a`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct This<'a>(*const u8, PhantomData<&'a ()>);

impl<'a> This<'a> {
    /// The subobject `offset` bytes into `object`.
    ///
    /// # Safety
    /// `object` must have a subobject there.
    #[inline(always)]
    pub unsafe fn at<T>(object: &'a T, offset: usize) -> Self {
        // SAFETY: the caller promises that the subobject is within the object.
        Self(unsafe { core::ptr::from_ref(object).cast::<u8>().add(offset) }, PhantomData)
    }

    /// The inverse of [`Self::at`]: what a thunk does.
    ///
    /// # Safety
    /// This must be the subobject `offset` bytes into a live `T`.
    #[inline(always)]
    pub unsafe fn owner<T>(self, offset: usize) -> &'a T {
        // SAFETY: the caller promises that the `T` starts that far before.
        let owner = unsafe { self.0.sub(offset) };
        // SAFETY: the `T` lives at least as long as its subobject is borrowed.
        unsafe { &*owner.cast() }
    }

    /// As [`Self::at`], for a method that may free the object.
    ///
    /// # Safety
    /// `object` must have a subobject there.
    #[inline(always)]
    pub unsafe fn at_raw<T>(object: *mut T, offset: usize) -> Self {
        // SAFETY: the caller promises that the subobject is within the object.
        Self(unsafe { object.cast::<u8>().add(offset) }, PhantomData)
    }

    /// As [`Self::owner`], for a method that may free the object.
    ///
    /// # Safety
    /// This must be the subobject `offset` bytes into a `T`.
    #[inline(always)]
    pub unsafe fn owner_raw<T>(self, offset: usize) -> *mut T {
        // SAFETY: the caller promises that the `T` starts that far before.
        unsafe { self.0.sub(offset) }.cast_mut().cast()
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn from_raw(address: *const u8) -> Self {
        Self(address, PhantomData)
    }
}

/// The address that the vptr at `subobject` holds.
///
/// # Safety
/// `subobject` must start with a vptr that a constructor has set.
#[inline(always)]
pub(crate) unsafe fn vptr(subobject: *const u8) -> *const *const () {
    // SAFETY: the caller's promise.
    unsafe { *subobject.cast() }
}

/// Word `index` of the table of `subobject`; the prefix has negative numbers.
///
/// # Safety
/// As [`vptr`], and the table must have that word.
#[inline(always)]
pub(crate) unsafe fn table_word(subobject: *const u8, index: isize) -> *const () {
    // SAFETY: the caller promises a vptr.
    let table = unsafe { vptr(subobject) };
    // SAFETY: the caller promises that the word is within the table.
    let word = unsafe { table.offset(index) };
    // SAFETY: tables are initialised and outlive their objects.
    unsafe { *word }
}

/// The function in a slot of the table of `this`.
///
/// # Safety
/// `this` must start with a vptr whose table has that slot.
#[inline(always)]
pub unsafe fn slot(this: This<'_>, index: isize) -> *const () {
    // SAFETY: the caller's promise.
    unsafe { table_word(this.0, index) }
}

/// Carries a method's parameter and result types to the classes that override it.
pub struct Signature<F>(PhantomData<fn(F) -> F>);

impl<F> Signature<F> {
    /// The signature of a new virtual method.
    pub const NEW: Self = Self(PhantomData);

    /// The signature of an override, which must be the same.
    pub const fn overridden<Override: SameSignature<F>>(self) -> Signature<Override> {
        Signature(PhantomData)
    }
}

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

mod sealed {
    pub trait Sealed {}
}
