//! Objects on the heap.

use crate::{
    Class, Concrete, Ctor, Place, Upcast, VirtualDestructor,
    cast::upcast_raw,
    lifecycle::{
        destroy::{delete, delete_virtually},
        level::Level,
    },
    storage::route::Route,
};
use core::{fmt, marker::PhantomData, mem, ops::Deref, ptr::NonNull};

/// Converts between `*mut T` and `NonNull<T>`. Their methods would be compiled anew for each class.
macro_rules! convert {
    ($pointer:expr, $from:ty => $to:ty) => {
        // SAFETY: `NonNull` is transparent, and an object is not at null.
        unsafe { mem::transmute::<$from, $to>($pointer) }
    };
}

/// Owns an object on the heap, like `std::unique_ptr`. Dropping it is C++'s `delete`.
///
/// It derefs to `&T` only, so the object never moves. Its functions are called as
/// `Owned::into_raw(object)`, which keeps them from hiding the class's methods.
///
/// ```
/// # use vtable_rt::prelude::*;
/// #[class]
/// struct Port {
///     number: u16,
/// }
///
/// #[methods]
/// impl Port {
///     fn parse(text: &str) -> impl Ctor<Self, std::num::ParseIntError> {
///         ctor!(Self { number: text.parse()? })
///     }
/// }
///
/// assert_eq!(Owned::try_new(Port::parse("80")).unwrap().number, 80);
/// assert!(Owned::try_new(Port::parse("http")).is_err());
/// ```
#[repr(transparent)]
pub struct Owned<T: Class>(NonNull<T>, PhantomData<T>);

// SAFETY: it owns its object as a `Box` does, and every subclass of a `Send` class is `Send`.
unsafe impl<T: Class + Send> Send for Owned<T> {}
// SAFETY: it lends only `&T`, and every subclass of a `Sync` class is `Sync`.
unsafe impl<T: Class + Sync> Sync for Owned<T> {}

impl<T: Class> Unpin for Owned<T> {}

impl<T: Class> Owned<T> {
    /// Allocates once and builds the object there.
    #[inline]
    pub fn new(ctor: impl Ctor<T>) -> Self
    where
        T: Concrete,
    {
        let Ok(object) = Self::try_new(ctor);
        object
    }

    /// As [`new`](Self::new), for a constructor that can fail.
    ///
    /// # Errors
    /// The constructor's error, after destroying what it had built and freeing the memory.
    #[inline]
    pub fn try_new<E>(ctor: impl Ctor<T, E>) -> Result<Self, E>
    where
        T: Concrete,
    {
        // SAFETY: it drops only if construction fails, which leaves nothing alive.
        let memory = unsafe { const { T::HEAP.for_new() }.allocate() };
        let object = memory.address as *mut T;
        // SAFETY: the memory is fresh and fits a `T`, which is concrete. An `Owned` never moves its
        // object, and destroys it before freeing it.
        unsafe { ctor.construct(Place(object, Level::COMPLETE)) }?;
        mem::forget(memory);
        Ok(Self(convert!(object, *mut T => NonNull<T>), PhantomData))
    }

    /// Takes over an object that Rust or C++ made on the heap.
    ///
    /// # Safety
    /// `object` must be a live `T` that nobody else will delete, from [`into_raw`](Self::into_raw)
    /// or C++'s `new`. Unless `T` has a virtual destructor it must be exactly a `T`, and only an
    /// `extern` class may then come from `new`.
    #[inline(always)]
    pub unsafe fn from_raw(object: *mut T) -> Self {
        Self(convert!(object, *mut T => NonNull<T>), PhantomData)
    }

    /// Gives the object up. C++ may `delete` it if `T` has a virtual destructor.
    #[inline(always)]
    #[must_use = "the object leaks unless something deletes it"]
    pub fn into_raw(this: Self) -> *mut T {
        mem::ManuallyDrop::new(this).0.as_ptr()
    }

    /// The object's address, to lend to C++.
    #[inline(always)]
    pub fn as_ptr(this: &Self) -> *mut T {
        this.0.as_ptr()
    }

    /// Owns the same object through one of its bases.
    #[inline(always)]
    pub fn upcast<B: VirtualDestructor>(this: Self) -> Owned<B>
    where
        T: Upcast<B> + 'static,
    {
        // SAFETY: the object is alive.
        let base = unsafe { upcast_raw(Self::into_raw(this)) };
        // SAFETY: the base's deleting destructor reaches the whole object, which borrows nothing.
        unsafe { Owned::from_raw(base.cast_mut()) }
    }
}

impl<T: Class> Deref for Owned<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        let object = convert!(self.0, NonNull<T> => *mut T);
        // SAFETY: the object lives until we drop.
        unsafe { &*object }
    }
}

impl<T: Class> Drop for Owned<T> {
    #[inline]
    fn drop(&mut self) {
        let object = convert!(self.0, NonNull<T> => *mut u8);
        if const { T::DELETE.is_none() } {
            // SAFETY: without a virtual destructor we own exactly a `T`, from its allocator.
            return unsafe { delete(object, T::DESTRUCTOR, T::HEAP) };
        }
        let (route, dense, abi) = const {
            let (subobject, slot) = if let Some(delete) = T::DELETE { delete } else { (0, 0) };
            (Route::of::<T>(subobject), slot, T::RECORD.metrics.shape.abi)
        };
        let slot = if T::HAS_PARTIAL_PART { T::deleting_slot() } else { dense };
        // SAFETY: the subobject lies within the object.
        let subobject = unsafe { route.follow(object) };
        // SAFETY: we own the object, and `DELETE` names its deleting slot.
        unsafe { delete_virtually(subobject, slot, abi) }
    }
}

impl<T: Class + fmt::Debug> fmt::Debug for Owned<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

impl<T: Class + fmt::Display> fmt::Display for Owned<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}
