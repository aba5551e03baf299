//! Builds and destroys one base. A virtual base is left to the complete object.

use super::{
    Ctor, Place,
    member::{Failure, Guards, MemberPlace},
};
use crate::{
    Base, Class,
    class::VirtualBase,
    level::{Level, sub_vtt},
    route::direct_base,
    storage::Storage,
};
use core::marker::PhantomData;

/// Names a base of a class.
pub trait BaseOf {
    type Owner: Class;
    type Class: Class;
    const SUBOBJECT: usize;
    /// Its position in the order of construction, if it is virtual.
    const RANK: Option<usize> = match Self::Owner::RECORD.locate(Self::SUBOBJECT) {
        (Some(base), _) => Some(base.rank),
        (None, _) => None,
    };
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

/// A base of the object at this address and level. The contract of
/// [`Field::place`](super::member::Field::place) applies.
pub struct BasePlace<P: BaseOf>(pub(super) *mut P::Owner, pub(super) Level);

impl<P: BaseOf> BasePlace<P> {
    /// A base that is wanted lies where it does in a complete object.
    #[inline(always)]
    fn place(&self) -> Place<P::Class> {
        let offset = const { P::Owner::RECORD.offset_of(P::SUBOBJECT) };
        let mut level = Level::COMPLETE;
        if const { sub_vtt::<P::Owner>(P::SUBOBJECT).is_some() }
            && let Some(start) = const { sub_vtt::<P::Owner>(P::SUBOBJECT) }
        {
            level = self.1.of_base::<P::Owner>(start);
        }
        Place(self.0.wrapping_byte_add(offset).cast(), level)
    }

    /// Constructs the base.
    #[inline(always)]
    pub fn init<E>(self, ctor: impl Ctor<P::Class, E>) -> Result<DestroyBase<P>, Failure<E>> {
        if self.is_wanted() {
            // SAFETY: the place is free, and the guard or the owner destroys it.
            unsafe { ctor.construct_base(self.place()) }.map_err(Failure)?;
        }
        Ok(DestroyBase(self))
    }
}

/// Destroys a base when dropped, if it is wanted.
pub struct DestroyBase<P: BaseOf>(pub(super) BasePlace<P>);

impl<P: BaseOf> Drop for DestroyBase<P> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.is_wanted() {
            let Place(base, level) = self.0.place();
            // SAFETY: a base that is wanted is alive, and nothing else destroys it.
            unsafe { P::Class::destroy_at(base, level) }
        }
    }
}

impl<P: BaseOf, Earlier: Guards> Guards for (DestroyBase<P>, Earlier) {
    const MEMBERS: usize = P::RANK.is_none() as usize + Earlier::MEMBERS;
    const OBJECTS: usize = P::RANK.is_none() as usize + Earlier::OBJECTS;
    const VIRTUAL_BASES: Option<usize> = match (P::RANK, Earlier::VIRTUAL_BASES) {
        (None, earlier) => earlier,
        (Some(rank), Some(earlier)) if rank == earlier && Earlier::MEMBERS == 0 => Some(rank + 1),
        _ => None,
    };
}
