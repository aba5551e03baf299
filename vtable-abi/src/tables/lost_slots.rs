//! Where clang's Microsoft tables fall short. It builds each along one path from the class to the
//! vfptr, and so loses the covariant slots of the bases that are off that path.

use super::Table;
use crate::{ClassId, Object, hierarchy::extend_distinct};
use alloc::vec::Vec;

/// A base's covariant slot that clang may leave out of a table. Only the layouts tell which slots
/// exist, and those decide the path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostSlot {
    /// The slot.
    pub slot: usize,
    /// Whether it is lost if only its own method has covariant slots.
    pub is_lost_alone: bool,
    /// Slots of other methods. If any exists, the opposite holds.
    pub reversed_by: Vec<usize>,
}

/// Those of a table of `object`.
pub fn lost_slots(object: &Object<'_>, Table { slots, .. }: &Table) -> Vec<LostSlot> {
    let Some(vfptr) = slots.first().map(|slot| slot.declared.subobject) else { return Vec::new() };
    let owner = |slot: usize| slots[slot].declared;
    // No path can miss a class that has the vfptr in its non-virtual part.
    let avoidable = (0..slots.len()).filter(|&slot| {
        let at = owner(slot).subobject;
        at != 0 && object[at].root != object[vfptr].root
    });
    let overrides = |later: usize, earlier: usize| {
        slots[later].merges_with == slots[earlier].merges_with
            && has(object, owner(later).subobject, owner(earlier).class)
    };
    // Clang steers by the last overriders of the methods that the vfptr came with.
    let mut guides = Vec::new();
    for slot in avoidable.clone() {
        if slots[slot].merges_with.is_some_and(|first| owner(first).subobject == vfptr) {
            guides.retain(|&earlier| !overrides(slot, earlier));
            guides.push(slot);
        }
    }
    let mut classes = Vec::new();
    extend_distinct(&mut classes, guides.iter().map(|&guide| &slots[guide].declared.class));
    let lose = |slot: usize| {
        let own = guides.iter().filter(|&&it| overrides(it, slot)).map(|&it| owner(it).class);
        let is_lost = |other: Option<ClassId>| {
            let path = path(object, own.clone().chain(other).collect(), vfptr)?;
            Some(!path.contains(&owner(slot).class))
        };
        let is_lost_alone = is_lost(None)?;
        let reversing = classes.iter().filter(|&&it| is_lost(Some(it)) == Some(!is_lost_alone));
        let of_class = |&class| guides.iter().copied().filter(move |&it| owner(it).class == class);
        let reversed_by: Vec<_> = reversing.flat_map(of_class).collect();
        (is_lost_alone || !reversed_by.is_empty()).then_some(LostSlot {
            slot,
            is_lost_alone,
            reversed_by,
        })
    };
    avoidable.filter_map(lose).collect()
}

/// Whether a subobject is of that class, or has it as a base.
fn has(object: &Object<'_>, outer: usize, class: ClassId) -> bool {
    (0..object.len()).any(|at| object[at].class == class && object.contains(outer, at))
}

/// The classes on the first path to `end` that passes all the `stops` and takes no shortcut.
fn path(object: &Object<'_>, mut stops: Vec<ClassId>, end: usize) -> Option<Vec<ClassId>> {
    let (mut at, mut path) = (0, Vec::new());
    while at != end {
        at = object.bases(at).find(|&base| {
            object.contains(base, end)
                && stops.iter().all(|&stop| has(object, base, stop))
                && object.bases(at).all(|other| other == base || !object.contains(other, base))
        })?;
        stops.retain(|&stop| stop != object[at].class);
        path.push(object[at].class);
    }
    Some(path)
}
