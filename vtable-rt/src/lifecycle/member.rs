//! Builds and destroys one base or field.
//!
//! `ctor!` does not know which entry is which, so method lookup decides by the field's type: bases
//! and classes have an inherent `place`, and everything else falls through `Deref` to [`Field`].
//!
//! A trait of the user's can capture any call that lookup has to borrow or deref for. Such a call
//! is therefore `unsafe` here, and the safe methods take `self` by value, where inherent ones win.

use super::{
    bases::{BaseEntry, BaseOf},
    construct::{Ctor, Place},
    guard::{Destructor, Guard, Life},
    level::Level,
};
use crate::{
    Base, Class, Concrete,
    storage::{IsHead, Storage},
};
use core::{convert::Infallible, marker::PhantomData, ops::Deref};

/// The base or field at an address, of an object at a level.
pub struct Member<T>(pub Field<T>, pub Level);

/// A member that is no base and no object.
pub struct Field<T>(pub *mut T);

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
    /// Call `init` on the result only if the member is not alive, and `skip` only if it is not
    /// wanted. The memory must outlive the guard that either returns.
    #[inline]
    pub unsafe fn place(&self) -> MemberPlace<ValueEntry<T>> {
        let destructor = const { Destructor::of_value::<T>() };
        let life = Life { destructor, address: self.0 as *mut u8, level: Level::COMPLETE };
        MemberPlace { life, is_wanted: true, entry: PhantomData }
    }
}

impl<B, Owner: Class, const INDEX: usize> Member<Base<B, Owner, INDEX>> {
    /// The place of a base. Every handle is at the start of its owner.
    ///
    /// # Safety
    /// As [`Field::place`].
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn place(&self) -> MemberPlace<BaseEntry<Base<B, Owner, INDEX>>>
    where
        Base<B, Owner, INDEX>: BaseOf,
    {
        MemberPlace::of_base(self.0.0 as *mut u8, self.1)
    }
}

impl<T: Storage<Head: IsHead>> Member<T> {
    /// The place of a member object.
    ///
    /// # Safety
    /// As [`Field::place`].
    #[inline]
    pub unsafe fn place(&self) -> MemberPlace<ObjectEntry<T>>
    where
        T: Class,
    {
        let life = Life {
            destructor: T::DESTRUCTOR,
            address: self.0.0 as *mut u8,
            level: Level::COMPLETE,
        };
        MemberPlace { life, is_wanted: true, entry: PhantomData }
    }
}

/// Where a member lies.
pub struct MemberPlace<E> {
    /// The member, once it is built. Ending it does nothing if it is not wanted.
    pub life: Life,
    /// Whether this level builds and destroys it. Only a virtual base can be left to another.
    pub is_wanted: bool,
    pub(super) entry: PhantomData<*mut E>,
}

/// Shows that a constructor has dealt with an entry of this kind.
pub struct Proof<E>(pub(super) PhantomData<*mut E>);

/// What becomes of an entry.
pub type Outcome<Entry, E> = Result<(Guard, Proof<Entry>), Failure<E>>;

impl<Entry> MemberPlace<Entry> {
    /// Leaves a member that is not wanted alone.
    #[inline]
    pub fn skip<E>(self) -> Outcome<Entry, E> {
        // SAFETY: by `place`'s contract it is not wanted, so the guard does nothing.
        Ok((unsafe { Guard::new(self.life) }, Proof(PhantomData)))
    }
}

/// A kind of entry.
pub trait Entry {
    const IS_OBJECT: bool;
    /// Its position in the order of construction, if it is a virtual base.
    const RANK: Option<usize> = None;
}

/// An entry for a field that is an object.
pub struct ObjectEntry<T>(T);

impl<T> Entry for ObjectEntry<T> {
    const IS_OBJECT: bool = true;
}

impl<T> MemberPlace<ObjectEntry<T>> {
    /// Constructs the member object.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn init<E>(self, ctor: impl Ctor<T, E>) -> Outcome<ObjectEntry<T>, E>
    where
        T: Concrete,
    {
        // SAFETY: by `place`'s contract the place is free, and the guard or the owner destroys it.
        match unsafe { ctor.construct(Place(self.life.address as *mut T, Level::COMPLETE)) } {
            // SAFETY: the object is now alive.
            Ok(()) => Ok((unsafe { Guard::new(self.life) }, Proof(PhantomData))),
            Err(error) => Err(Failure(error)),
        }
    }
}

/// An entry for a field that is an ordinary Rust value.
pub struct ValueEntry<T>(T);

impl<T> Entry for ValueEntry<T> {
    const IS_OBJECT: bool = false;
}

impl<T> MemberPlace<ValueEntry<T>> {
    /// Moves the value in.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn init(self, value: T) -> Outcome<ValueEntry<T>, Infallible> {
        // SAFETY: by `place`'s contract the field is writable and not alive.
        unsafe { core::ptr::write(self.life.address as *mut T, value) };
        // SAFETY: the value is now alive.
        Ok((unsafe { Guard::new(self.life) }, Proof(PhantomData)))
    }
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

/// What a constructor has entries for.
pub struct Tally {
    /// How many of them are not for virtual bases.
    pub(super) members: usize,
    /// How many of those are for objects.
    pub(super) objects: usize,
    /// How many are for virtual bases, if those come first and in the order of construction.
    pub(super) virtual_bases: Option<usize>,
}

/// The [`Proof`]s of a constructor's entries, last first.
pub trait Proofs {
    const TALLY: Tally;
}

impl Proofs for () {
    const TALLY: Tally = Tally { members: 0, objects: 0, virtual_bases: Some(0) };
}

impl<E: Entry, Earlier: Proofs> Proofs for (Proof<E>, Earlier) {
    const TALLY: Tally = match (E::RANK, Earlier::TALLY) {
        (None, earlier) => Tally {
            members: earlier.members + 1,
            objects: earlier.objects + E::IS_OBJECT as usize,
            ..earlier
        },
        (Some(rank), earlier @ Tally { members: 0, virtual_bases: Some(count), .. })
            if rank == count =>
        {
            Tally { virtual_bases: Some(count + 1), ..earlier }
        }
        (_, earlier) => Tally { virtual_bases: None, ..earlier },
    };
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
