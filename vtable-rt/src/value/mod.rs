//! Objects as arguments and results.

pub(crate) mod cpp_type;
pub(crate) mod passing;
pub mod shims;
pub(crate) mod variadic;

use crate::{Class, Ctor, Place};
use core::{fmt, ops::Deref};

/// Marks a parameter as an object that C++ passes by value, such as a `std::string`.
///
/// A caller passes a constructor, which runs where the ABI wants the object. The method's body sees
/// this type, which derefs to the object. The object is destroyed after the body.
///
/// ```
/// # use vtable_rt::prelude::*;
/// #[class(custom_copy)]
/// struct Ticket {
///     number: u32,
/// }
///
/// #[methods]
/// impl Ticket {
///     fn drop(&self) {}
/// }
///
/// #[class]
/// struct Desk {}
///
/// #[methods]
/// impl Desk {
///     // virtual Ticket exchange(Ticket old);
///     #[virt]
///     fn exchange(&self, old: ByValue<Ticket>) -> impl Ctor<Ticket> {
///         ctor!(Ticket { number: old.number + 1 })
///     }
/// }
///
/// stack!(let desk = ctor!(Desk {}));
/// stack!(let ticket = desk.exchange(ctor!(Ticket { number: 7 })));
/// assert_eq!(ticket.number, 8);
/// ```
// Not `Clone`: whoever gives this up may move from the object, since no borrow of it is left.
pub struct ByValue<'a, T>(&'a T);

impl<'a, T> ByValue<'a, T> {
    /// Borrows its holder, because the parameter's type may be an alias that asks for longer.
    ///
    /// # Safety
    /// The object must be alive while it is held, and nothing else may refer to it.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn __of(holder: &'a impl passing::Holds<T>) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { &*holder.object() })
    }
}

impl<T> Deref for ByValue<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for ByValue<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T: fmt::Display> fmt::Display for ByValue<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// One of two constructors of a class. Every constructor has a type of its own, so the branches of
/// an `if` need this to agree.
///
/// ```
/// # use vtable_rt::{Either, prelude::*};
/// # #[class]
/// # struct Status { code: u8 }
/// # #[methods]
/// # impl Status {
/// #     fn ok() -> impl Ctor<Self> { ctor!(Self { code: 0 }) }
/// #     fn error(code: u8) -> impl Ctor<Self> { ctor!(Self { code }) }
/// # }
/// fn check(size: usize) -> impl Ctor<Status> {
///     if size < 100 { Either::Left(Status::ok()) } else { Either::Right(Status::error(2)) }
/// }
///
/// stack!(let status = check(500));
/// assert_eq!(status.code, 2);
/// ```
#[must_use = "a constructor does nothing until it is given to `Owned::new`, `stack!` or `ctor!`"]
pub enum Either<L, R> {
    /// The first.
    Left(L),
    /// The second.
    Right(R),
}

// SAFETY: both constructors make the same promise.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class, E, L: Ctor<T, E>, R: Ctor<T, E>> Ctor<T, E> for Either<L, R> {
    #[inline(always)]
    unsafe fn construct(self, place: Place<T>) -> Result<(), E> {
        match self {
            // SAFETY: the caller's promise.
            Self::Left(ctor) => unsafe { ctor.construct(place) },
            // SAFETY: the caller's promise.
            Self::Right(ctor) => unsafe { ctor.construct(place) },
        }
    }
}
