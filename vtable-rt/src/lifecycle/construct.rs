//! Construction in place.

use super::bases;
use super::member::{MemberPlace, Proofs, Tally};
use super::{
    guard::{Destructor, Guard, Life},
    level::Level,
};
use crate::{
    Class,
    class::{Value as _, VirtualBase},
};
use core::{convert::Infallible, marker::PhantomData, mem};

/// A constructor call that has not run yet. [`ctor!`](crate::ctor) makes one.
///
/// It runs once it is given a place: by [`Owned::new`](crate::Owned::new), by
/// [`stack!`](crate::stack), or as a base or member in another `ctor!`.
///
/// # Safety
/// [`construct`](Self::construct) must leave a live `T` in the place if it returns `Ok`, and
/// nothing alive there otherwise.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a constructor of `{T}` with error type `{E}`",
    label = "expected the result of a function that returns `impl Ctor<{T}>`",
    note = "a constructor that can fail goes to `Owned::try_new` or `try_stack!`"
)]
#[must_use = "a constructor does nothing until it is given to `Owned::new`, `stack!` or `ctor!`"]
pub unsafe trait Ctor<T: Class, E = Infallible>: Sized {
    /// Builds the object.
    ///
    /// # Errors
    /// Whatever the constructor fails with.
    ///
    /// # Safety
    /// If it succeeds, the object must stay in its place until it has been destroyed.
    unsafe fn construct(self, place: Place<T>) -> Result<(), E>;

    /// As [`construct`](Self::construct), where a subclass is going to set the vptrs.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn construct_base(self, place: Place<T>) -> Result<(), E> {
        // SAFETY: the caller's promise.
        unsafe { self.construct(place) }
    }

    /// Delegates to this constructor and then runs `body`. As in C++, the destructor runs if
    /// `body` panics.
    fn then(self, body: impl FnOnce(&T)) -> impl Ctor<T, E> {
        with_body(self, infallible(body), T::DESTRUCTOR)
    }

    /// As [`then`](Self::then), for a body that can fail.
    fn try_then(self, body: impl FnOnce(&T) -> Result<(), E>) -> impl Ctor<T, E> {
        with_body(self, body, T::DESTRUCTOR)
    }
}

/// Where an object or base is about to be built, and whatever else its level needs to be told by
/// the most derived class.
pub struct Place<T>(pub(crate) *mut T, pub(crate) Level);

impl<T: Class> Place<T> {
    /// The place for a complete object, as for C++'s placement `new`.
    ///
    /// # Safety
    /// `address` must be writable and otherwise unused, with the size and alignment that
    /// [`layout`](crate::layout()) gives; `size_of` leaves out virtual bases. `T` must be
    /// [`Concrete`](crate::Concrete).
    #[inline(always)]
    pub unsafe fn new(address: *mut T) -> Self {
        Self(address, Level::COMPLETE)
    }

    /// The place for an object or base that C++ has asked for.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn at_level(address: *mut T, level: Level) -> Self {
        Self(address, level)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn level(&self) -> Level {
        self.1
    }

    /// The address for a function's result, which is always a complete object.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn for_result(&self) -> *mut T {
        assert!(
            self.1.is_complete(),
            "a base that has virtual bases needs a constructor, not a function's result"
        );
        self.0
    }

    /// Does what comes before the first base, and returns the address and the level.
    ///
    /// The check is here because an entry that diverges would keep one in `finish` from running.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn start<P: Proofs>(&self) -> (*mut T, Level, Checked<P>) {
        const { check_instance::<T>(P::TALLY) };
        if const { T::RECORD.metrics.partial.is_some() } {
            // SAFETY: the place is writable, and nothing in it is alive.
            unsafe { self.0.write_bytes(0, 1) };
        }
        if const { !T::RECORD.virtual_bases.is_empty() } && self.1.is_complete() {
            // SAFETY: the place is writable, and nothing in it is alive.
            unsafe { T::set_vbptrs(self.0) };
        }
        (self.0, self.1, Checked(PhantomData))
    }

    /// A virtual base, as [`member::Member`] gives the other members.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn virtual_base<B: Class>(
        &self,
    ) -> MemberPlace<bases::BaseEntry<impl bases::BaseOf<Owner = T, Class = B> + use<T, B>>>
    where
        T: VirtualBase<B>,
    {
        MemberPlace::<bases::BaseEntry<bases::Virtual<B, T>>>::of_base(self.0 as *mut u8, self.1)
    }

    /// The address of the future object.
    #[inline(always)]
    pub fn as_ptr(&self) -> *mut T {
        self.0
    }

    /// Sets this level's vptrs, once every base and field is alive. Those of a class that is built
    /// quietly are left to [`Ctor::construct`].
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn finish<P>(self, _: Checked<P>, _: P, guards: impl Sized) -> Built {
        mem::forget(guards);
        if !T::IS_BUILT_QUIETLY {
            // SAFETY: the place is writable.
            unsafe { T::set_vptrs(self.0 as *mut u8, self.1) };
        }
        Built(())
    }

    /// Says that a C++ constructor has done everything.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn finished(self) -> Built {
        Built(())
    }
}

/// Proof that a constructor with the proofs `P` fits its class.
pub struct Checked<P>(PhantomData<P>);

/// Proof that a place was filled, so that a `return` in an initialiser cannot claim success.
pub struct Built(());

/// What [`ctor!`](crate::ctor) returns.
#[must_use = "a constructor does nothing until it is given to `Owned::new`, `stack!` or `ctor!`"]
pub struct Constructor<T, E, F, const HAS_BODY: bool = false>(F, PhantomData<fn(T) -> (T, E)>);

impl<T: Class, E, F: FnOnce(Place<T>) -> Result<Built, E>> Constructor<T, E, F> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(build: F) -> Self {
        Self(build, PhantomData)
    }
}

impl<T: Class, E, F: FnOnce(Place<T>) -> Result<Built, E>, const HAS_BODY: bool>
    Constructor<T, E, F, HAS_BODY>
{
    /// Adds the constructor's body. It runs with the bases and fields alive, and its virtual calls
    /// and casts see this class. If it panics they are destroyed, but `drop` does not run.
    #[inline(always)]
    pub fn then(
        self,
        body: impl FnOnce(&T),
    ) -> Constructor<T, E, impl FnOnce(Place<T>) -> Result<Built, E>, true> {
        self.try_then(infallible(body))
    }

    /// As [`then`](Self::then), for a body that can fail.
    #[inline(always)]
    pub fn try_then(
        self,
        body: impl FnOnce(&T) -> Result<(), E>,
    ) -> Constructor<T, E, impl FnOnce(Place<T>) -> Result<Built, E>, true> {
        with_body(self, body, const { Destructor::of(T::destroy_members) })
    }
}

// SAFETY: the closure can only get a `Built` by finishing its place.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class, E, F: FnOnce(Place<T>) -> Result<Built, E>, const HAS_BODY: bool> Ctor<T, E>
    for Constructor<T, E, F, HAS_BODY>
{
    #[inline(always)]
    unsafe fn construct(self, place: Place<T>) -> Result<(), E> {
        let Place(this, level) = place;
        if T::HAS_PARTIAL_PART {
            T::prepare();
        }
        (self.0)(place)?;
        if T::IS_BUILT_QUIETLY && !HAS_BODY {
            // SAFETY: the place is writable.
            unsafe { T::set_vptrs(this as *mut u8, level) };
        }
        Ok(())
    }

    #[inline(always)]
    unsafe fn construct_base(self, place: Place<T>) -> Result<(), E> {
        if T::HAS_PARTIAL_PART && !T::IS_BUILT_QUIETLY {
            T::prepare();
        }
        (self.0)(place)?;
        Ok(())
    }
}

#[inline(always)]
fn infallible<T, E>(body: impl FnOnce(&T)) -> impl FnOnce(&T) -> Result<(), E> {
    move |this| {
        body(this);
        Ok(())
    }
}

#[inline(always)]
fn with_body<T: Class, E>(
    ctor: impl Ctor<T, E>,
    body: impl FnOnce(&T) -> Result<(), E>,
    destructor: Destructor,
) -> Constructor<T, E, impl FnOnce(Place<T>) -> Result<Built, E>, true> {
    let build = move |place: Place<T>| {
        let Place(this, level) = place;
        // SAFETY: the object stays in place; either our caller or `undo` destroys it.
        unsafe { ctor.construct(place) }?;
        // SAFETY: runs only if the body fails, on the object just built.
        let undo = unsafe { Guard::new(Life { destructor, address: this as *mut u8, level }) };
        // SAFETY: the object is alive, and the reference cannot outlive the call.
        body(unsafe { &*this })?;
        mem::forget(undo);
        Ok(Built(()))
    };
    Constructor(build, PhantomData)
}

/// Checks a constructor against this instance of its class. `ctor!` sees the type arguments and the
/// destructor does not, so only here can the two be found to disagree on what is an object.
#[track_caller]
const fn check_instance<T: Class>(entries: Tally) {
    crate::partial::check_hidden_members::<T>();
    assert!(entries.members == T::MEMBERS.len(), "`ctor!` needs an entry for every base and field");
    assert!(
        !T::IsConcrete::VALUE
            || matches!(entries.virtual_bases, Some(count) if count == T::RECORD.virtual_bases.len()),
        "`ctor!` needs an entry for every virtual base, as in `virtual Top: …`; outside `#[methods]`, write those first, each after its own virtual bases"
    );
    assert!(
        entries.objects == T::OBJECTS,
        "only a `#[base]`, or a field that is declared as a class, can be built in place; use `Owned<…>` as the type argument"
    );
}

/// Stands for any value in the struct literal, never run, by which rustc checks `ctor!`'s entries.
pub fn never<T>() -> T {
    unreachable!()
}

/// Fails the build unless `entries` have `members` among them, in order. The rest are virtual bases.
#[track_caller]
pub const fn check_entry_order(mut members: &[&str], mut entries: &[&str]) {
    while let ([wanted, later @ ..], [entry, rest @ ..]) = (members, entries) {
        let (wanted, found) = (wanted.as_bytes(), entry.as_bytes());
        let mut same = 0;
        while same < wanted.len() && same < found.len() && wanted[same] == found[same] {
            same += 1;
        }
        if same == wanted.len() && same == found.len() {
            members = later;
        }
        entries = rest;
    }
    if let [missing, ..] = members {
        let start = "`ctor!` needs an entry for `";
        let end = "` here; outside `#[methods]`, write one for each base and field, in the order of the struct";
        fail(&[start, missing, end]);
    }
}

/// A constant can panic with one string only.
#[track_caller]
const fn fail(mut parts: &[&str]) -> ! {
    let (mut buffer, mut len) = ([0; 1024], 0);
    while let [part, rest @ ..] = parts {
        let room = buffer.split_at_mut(len).1.split_at_mut(part.len()).0;
        room.copy_from_slice(part.as_bytes());
        (len, parts) = (len + part.len(), rest);
    }
    match str::from_utf8(buffer.split_at(len).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
