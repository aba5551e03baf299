//! Builds and destroys one base or field.
//!
//! `ctor!` does not know which entry is which, so method lookup decides by the field's type: bases
//! and classes have inherent methods, and everything else falls through `Deref` to [`Value`].

use super::{
    Ctor, Place,
    bases::{BasePlace, DestroyBase},
};
use crate::{
    Base, Class, Concrete,
    level::Level,
    storage::{IsHead, Storage},
};
use core::{convert::Infallible, ops::Deref};

/// The base or field at `address`, of an object at that level.
///
/// # Safety
/// Call one method on the result, once: `init` if the member is not alive, `guard` if it is or is
/// not wanted. The memory must outlive the guard that either returns.
#[inline(always)]
pub unsafe fn member<T>(address: *mut T, level: Level) -> Member<T> {
    Member(Value(address), level)
}

/// Any member.
pub struct Member<T>(Value<T>, Level);

impl<B, Owner: Class, const INDEX: usize> Member<Base<B, Owner, INDEX>> {
    /// Every handle is at the start of its owner.
    #[inline(always)]
    fn place(&self) -> BasePlace<Base<B, Owner, INDEX>>
    where
        B: Class,
    {
        BasePlace(self.0.0.cast(), self.1)
    }

    /// Whether this level builds the base.
    #[inline(always)]
    pub fn is_wanted(&self) -> bool
    where
        B: Class,
    {
        self.place().is_wanted()
    }

    /// Constructs the base.
    #[inline(always)]
    pub fn init<E>(
        &self,
        ctor: impl Ctor<B, E>,
    ) -> Result<DestroyBase<Base<B, Owner, INDEX>>, Failure<E>>
    where
        B: Class,
    {
        self.place().init(ctor)
    }

    /// Destroys the base when dropped.
    #[inline(always)]
    pub fn guard(&self) -> DestroyBase<Base<B, Owner, INDEX>>
    where
        B: Class,
    {
        self.place().guard()
    }
}

impl<T: Storage<Head: IsHead>> Member<T> {
    /// Constructs the member object.
    #[inline(always)]
    pub fn init<E>(&self, ctor: impl Ctor<T, E>) -> Result<Destroy<T>, Failure<E>>
    where
        T: Concrete,
    {
        // SAFETY: by `member`'s contract the place is free, and the guard or the owner destroys it.
        unsafe { ctor.construct(Place(self.0.0, Level::COMPLETE)) }.map_err(Failure)?;
        Ok(Destroy(self.0.0))
    }

    /// Destroys the member object when dropped.
    #[inline(always)]
    pub fn guard(&self) -> Destroy<T>
    where
        T: Class,
    {
        Destroy(self.0.0)
    }
}

impl<T> Deref for Member<T> {
    type Target = Value<T>;

    #[inline(always)]
    fn deref(&self) -> &Value<T> {
        &self.0
    }
}

/// A field that is an ordinary Rust value.
pub struct Value<T>(*mut T);

impl<T> Value<T> {
    /// Only a virtual base can be left to another level.
    #[inline(always)]
    pub fn is_wanted(&self) -> bool {
        true
    }

    /// Moves the value in.
    #[inline(always)]
    pub fn init(&self, value: T) -> Result<DropValue<T>, Failure<Infallible>> {
        // SAFETY: by `member`'s contract the field is writable and not alive.
        unsafe { self.0.write(value) };
        Ok(DropValue(self.0))
    }

    /// Drops the value when dropped.
    #[inline(always)]
    pub fn guard(&self) -> DropValue<T> {
        DropValue(self.0)
    }
}

/// Destroys a live object when dropped.
pub struct Destroy<T: Class>(*mut T);

impl<T: Class> Drop for Destroy<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: made only for a live object that nothing else destroys.
        unsafe { T::destroy(self.0) }
    }
}

/// Drops a live value when dropped.
pub struct DropValue<T>(*mut T);

impl<T> Drop for DropValue<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: made only for a live value that nothing else drops.
        unsafe { self.0.drop_in_place() }
    }
}

/// The guards of a constructor's entries, last first.
pub trait Guards {
    /// How many of them are not for virtual bases.
    const MEMBERS: usize;
    /// How many of those guard objects.
    const OBJECTS: usize;
    /// How many are for virtual bases, if those come first and in the order of construction.
    const VIRTUAL_BASES: Option<usize>;
}

impl Guards for () {
    const MEMBERS: usize = 0;
    const OBJECTS: usize = 0;
    const VIRTUAL_BASES: Option<usize> = Some(0);
}

impl<T: Class, Earlier: Guards> Guards for (Destroy<T>, Earlier) {
    const MEMBERS: usize = 1 + Earlier::MEMBERS;
    const OBJECTS: usize = 1 + Earlier::OBJECTS;
    const VIRTUAL_BASES: Option<usize> = Earlier::VIRTUAL_BASES;
}

impl<T, Earlier: Guards> Guards for (DropValue<T>, Earlier) {
    const MEMBERS: usize = 1 + Earlier::MEMBERS;
    const OBJECTS: usize = Earlier::OBJECTS;
    const VIRTUAL_BASES: Option<usize> = Earlier::VIRTUAL_BASES;
}

/// A member's error. `convert` takes `Infallible` to any error type, which `From` cannot, and
/// falls through to [`Convert`] for the rest.
pub struct Failure<E>(pub(super) E);

impl Failure<Infallible> {
    /// Never runs.
    #[inline(always)]
    pub fn convert<Outer>(self) -> Outer {
        match self.0 {}
    }
}

/// Converts a member's error that is not `Infallible`.
pub trait Convert<E> {
    /// Converts as `?` does.
    fn convert<Outer: From<E>>(self) -> Outer;
}

impl<E> Convert<E> for Failure<E> {
    #[inline]
    fn convert<Outer: From<E>>(self) -> Outer {
        self.0.into()
    }
}
