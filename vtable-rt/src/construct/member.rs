//! Builds and destroys one base or field.
//!
//! `ctor!` does not know which entry is which, so method lookup decides by the field's type: bases
//! and classes have an inherent `place`, and everything else falls through `Deref` to [`Field`].
//!
//! A trait of the user's can capture any call that lookup has to borrow or deref for. Such a call
//! is therefore `unsafe` here, and the safe methods take `self` by value, where inherent ones win.

use super::{
    Ctor, Place,
    bases::{BaseOf, BasePlace, DestroyBase},
};
use crate::{
    Base, Class, Concrete,
    level::Level,
    storage::{IsHead, Storage},
};
use core::{convert::Infallible, marker::PhantomData, ops::Deref};

/// The base or field at `address`, of an object at that level.
#[inline(always)]
pub fn member<T>(address: *mut T, level: Level) -> Member<T> {
    Member(Field(address), level)
}

/// Any member.
pub struct Member<T>(Field<T>, Level);

/// A member that is no base and no object.
pub struct Field<T>(*mut T);

impl<T> Deref for Member<T> {
    type Target = Field<T>;

    #[inline(always)]
    fn deref(&self) -> &Field<T> {
        &self.0
    }
}

impl<T> Field<T> {
    /// The place of a value.
    ///
    /// # Safety
    /// Give the result to `init` if the member is not alive, or to [`guard`] if it is or is not
    /// wanted. The memory must outlive the guard that either returns.
    #[inline(always)]
    pub unsafe fn place(&self) -> ValuePlace<T> {
        ValuePlace(self.0)
    }
}

impl<B, Owner: Class, const INDEX: usize> Member<Base<B, Owner, INDEX>> {
    /// The place of a base. Every handle is at the start of its owner.
    ///
    /// # Safety
    /// As [`Field::place`].
    #[inline(always)]
    pub unsafe fn place(&self) -> BasePlace<Base<B, Owner, INDEX>>
    where
        B: Class,
    {
        BasePlace(self.0.0.cast(), self.1)
    }
}

impl<T: Storage<Head: IsHead>> Member<T> {
    /// The place of a member object.
    ///
    /// # Safety
    /// As [`Field::place`].
    #[inline(always)]
    pub unsafe fn place(&self) -> ObjectPlace<T> {
        ObjectPlace(self.0.0)
    }
}

/// Where a field that is an object lies.
pub struct ObjectPlace<T>(*mut T);

impl<T> ObjectPlace<T> {
    /// Constructs the member object.
    #[inline(always)]
    pub fn init<E>(self, ctor: impl Ctor<T, E>) -> Result<Destroy<T>, Failure<E>>
    where
        T: Concrete,
    {
        // SAFETY: by `place`'s contract the place is free, and the guard or the owner destroys it.
        unsafe { ctor.construct(Place(self.0, Level::COMPLETE)) }.map_err(Failure)?;
        Ok(Destroy(self.0))
    }
}

/// Where a field that is an ordinary Rust value lies.
pub struct ValuePlace<T>(*mut T);

impl<T> ValuePlace<T> {
    /// Moves the value in.
    #[inline(always)]
    pub fn init(self, value: T) -> Result<DropValue<T>, Failure<Infallible>> {
        // SAFETY: by `place`'s contract the field is writable and not alive.
        unsafe { self.0.write(value) };
        Ok(DropValue(self.0))
    }
}

/// The place of any member. Other crates cannot name it, and so cannot implement it.
pub trait MemberPlace {
    type Guard;

    fn into_guard(self) -> Self::Guard;

    /// Only a virtual base can be left to another level.
    #[inline(always)]
    fn is_wanted(&self) -> bool {
        true
    }
}

impl<T: Class> MemberPlace for ObjectPlace<T> {
    type Guard = Destroy<T>;

    #[inline(always)]
    fn into_guard(self) -> Destroy<T> {
        Destroy(self.0)
    }
}

impl<T> MemberPlace for ValuePlace<T> {
    type Guard = DropValue<T>;

    #[inline(always)]
    fn into_guard(self) -> DropValue<T> {
        DropValue(self.0)
    }
}

impl<P: BaseOf> MemberPlace for BasePlace<P> {
    type Guard = DestroyBase<P>;

    #[inline(always)]
    fn into_guard(self) -> DestroyBase<P> {
        DestroyBase(self)
    }

    #[inline(always)]
    fn is_wanted(&self) -> bool {
        self.1.is_complete() || const { P::RANK.is_none() }
    }
}

/// Whether this level builds and destroys the member.
#[inline(always)]
pub fn is_wanted(place: &impl MemberPlace) -> bool {
    place.is_wanted()
}

/// Destroys the member when dropped, if it is wanted.
#[inline(always)]
pub fn guard<P: MemberPlace>(place: P) -> P::Guard {
    place.into_guard()
}

/// The type of a field, so that a borrow can coerce to it before the constructor runs.
pub struct FieldType<T>(PhantomData<*mut T>);

/// The type of the field that `select` reaches.
#[inline(always)]
pub fn field_type<Owner, T>(_select: fn(&Owner) -> &T) -> FieldType<T> {
    FieldType(PhantomData)
}

impl<T> FieldType<T> {
    /// The value, as that type.
    #[inline(always)]
    pub fn coerce(self, value: T) -> T {
        value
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
