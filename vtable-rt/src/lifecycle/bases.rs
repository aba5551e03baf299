//! Builds one base. A virtual base is left to the complete object.

use super::{
    construct::{Ctor, Place},
    guard::{Destructor, Guard, Life},
    level::{Level, sub_vtt},
    member::{Entry, Failure, MemberPlace, Outcome, Proof},
};
use crate::{Base, Class, class::VirtualBase, storage::route::direct_base};
use core::marker::PhantomData;

/// Names a base of a class.
pub trait BaseOf {
    type Owner: Class;
    type Class: Class;
    const SUBOBJECT: usize;
    const SITE: &'static Site = &Site::of::<Self::Owner, Self::Class>(Self::SUBOBJECT);
}

impl<B: Class, Owner: Class, const INDEX: usize> BaseOf for Base<B, Owner, INDEX> {
    type Owner = Owner;
    type Class = B;
    const SUBOBJECT: usize = direct_base(Owner::RECORD, INDEX);
}

/// The virtual base `B` of `Owner`, direct or not.
pub struct Virtual<B, Owner>(PhantomData<*mut (B, Owner)>);

impl<B: Class, Owner: Class + VirtualBase<B>> BaseOf for Virtual<B, Owner> {
    type Owner = Owner;
    type Class = B;
    const SUBOBJECT: usize = <Owner as VirtualBase<B>>::SUBOBJECT;
}

/// Where a base lies in its owner, and how it ends.
pub struct Site {
    /// Its offset in a complete object, which is right wherever the base is wanted.
    offset: usize,
    /// Its position in the order of construction, if it is virtual.
    rank: Option<usize>,
    /// Where its VTT starts in its owner's, if it has one.
    vtt: Option<usize>,
    destructor: Destructor,
}

impl Site {
    const fn of<Owner: Class, B: Class>(subobject: usize) -> Self {
        let (offset, rank) = match Owner::RECORD.locate(subobject) {
            (Some(root), offset) => (root.base.offset + offset, Some(root.rank)),
            (None, offset) => (offset, None),
        };
        Self { offset, rank, vtt: sub_vtt::<Owner>(subobject), destructor: B::DESTRUCTOR }
    }

    /// The base of the object at this address and level, and whether that level is to build it.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn within(&self, owner: *mut u8, level: Level) -> (Life, bool) {
        let is_wanted = level.is_complete() || self.rank.is_none();
        let destructor = if is_wanted { self.destructor } else { Destructor::NONE };
        (
            Life { destructor, address: owner.wrapping_add(self.offset), level: Level::COMPLETE },
            is_wanted,
        )
    }
}

/// An entry for a base.
pub struct BaseEntry<P>(P);

impl<P: BaseOf> Entry for BaseEntry<P> {
    const IS_OBJECT: bool = true;
    const RANK: Option<usize> = P::SITE.rank;
}

impl<P: BaseOf> MemberPlace<BaseEntry<P>> {
    /// The base of the object at this address and level.
    #[inline(always)]
    pub(super) fn of_base(owner: *mut u8, level: Level) -> Self {
        let (mut life, is_wanted) = P::SITE.within(owner, level);
        if const { P::SITE.vtt.is_some() }
            && let Some(start) = P::SITE.vtt
        {
            life.level = level.of_base::<P::Owner>(start);
        }
        Self { life, is_wanted, entry: PhantomData }
    }

    /// Constructs the base.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn init<E>(self, ctor: impl Ctor<P::Class, E>) -> Outcome<BaseEntry<P>, E> {
        let place = Place(self.life.address as *mut P::Class, self.life.level);
        if self.is_wanted
            // SAFETY: the place is free, and the guard or the owner destroys it.
            && let Err(error) = unsafe { ctor.construct_base(place) }
        {
            return Err(Failure(error));
        }
        // SAFETY: a base that is wanted is now alive.
        Ok((unsafe { Guard::new(self.life) }, Proof(PhantomData)))
    }
}
