//! Objects that free themselves.

use crate::{Class, Upcast, cast::upcast_raw};
use core::{fmt, marker::PhantomData, mem::ManuallyDrop, ops::Deref, ptr::NonNull};

/// A class whose objects are given up by calling a method, such as `release()`, and not by `delete`.
///
/// # Safety
/// [`release`](Self::release) must be sound for every pointer that a [`Held`] may hold, and must
/// leave the object alive while another `Held` has a claim on it.
pub unsafe trait Release: Class {
    /// Gives up one claim on the object, which may free it.
    ///
    /// # Safety
    /// The caller must have that claim, and must not use it again.
    unsafe fn release(this: *mut Self);
}

/// One claim on an object that frees itself. Dropping it calls [`Release::release`].
///
/// ```
/// use vtable_rt::{Held, Release, prelude::*};
///
/// #[class]
/// struct Job {}
///
/// #[methods]
/// impl Job {
///     // A raw receiver, because no reference may outlive the object.
///     #[virt]
///     unsafe fn finish(this: *mut Self) {
///         drop(unsafe { Owned::from_raw(this) });
///     }
/// }
///
/// unsafe impl Release for Job {
///     unsafe fn release(this: *mut Self) {
///         unsafe { Job::finish(this) }
///     }
/// }
///
/// let job = unsafe { Held::from_raw(Owned::into_raw(Owned::new(ctor!(Job {})))) };
/// drop(job);
/// ```
#[repr(transparent)]
pub struct Held<T: Release>(NonNull<T>, PhantomData<T>);

// SAFETY: as with `Arc`, other claims may share the object, and any of them may free it.
unsafe impl<T: Release + Send + Sync> Send for Held<T> {}
// SAFETY: it lends only `&T`, and every subclass of a `Sync` class is `Sync`.
unsafe impl<T: Release + Sync> Sync for Held<T> {}

impl<T: Release> Unpin for Held<T> {}

impl<T: Release> Held<T> {
    /// Takes over a claim.
    ///
    /// # Safety
    /// `object` must be a `T` that stays alive until this claim is released, which nobody else
    /// will do.
    #[inline(always)]
    pub unsafe fn from_raw(object: *mut T) -> Self {
        // SAFETY: a live object is not at null.
        Self(unsafe { NonNull::new_unchecked(object) }, PhantomData)
    }

    /// Hands the claim over.
    #[inline(always)]
    #[must_use = "the object leaks unless something releases it"]
    pub fn into_raw(this: Self) -> *mut T {
        ManuallyDrop::new(this).0.as_ptr()
    }

    /// The object's address, to lend to C++.
    #[inline(always)]
    pub fn as_ptr(this: &Self) -> *mut T {
        this.0.as_ptr()
    }
}

impl<T: Release> Deref for Held<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: our claim keeps the object alive.
        unsafe { self.0.as_ref() }
    }
}

impl<T: Release> Drop for Held<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: we have the claim, and no borrow of the object outlives us.
        unsafe { T::release(self.0.as_ptr()) }
    }
}

impl<T: Release + fmt::Debug> fmt::Debug for Held<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

/// [`upcast`](crate::Cast::upcast) without a reference, for a method that may free its object.
///
/// # Safety
/// `object` must point to a live object.
#[inline(always)]
pub unsafe fn upcast_ptr<B>(object: *mut impl Upcast<B>) -> *mut B {
    // SAFETY: the caller's promise.
    unsafe { upcast_raw(object) }.cast_mut()
}
