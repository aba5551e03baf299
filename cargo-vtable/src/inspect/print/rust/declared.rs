//! The part of each class that a partial declaration can state: no virtual bases, and only the
//! slots that some table shows.

use crate::inspect::model::{Abi, Base, Binary, Class, ClassId, Slot};

#[derive(Clone, Default)]
pub struct Declared<'b> {
    /// The slots of its first table.
    pub slots: &'b [Slot],
    /// Whether those are all.
    pub has_every_slot: bool,
    /// Its direct bases, each with its offset.
    pub bases: Vec<(&'b Base, i64)>,
    /// Its direct and indirect bases, each with its offset.
    pub ancestors: Vec<(ClassId, i64)>,
    /// The offsets of its vptrs, in the order of the bases.
    pub vptrs: Vec<i64>,
    /// Whether no base had to be left out, here or further up.
    pub has_every_base: bool,
}

/// By `ClassId`.
pub fn declared(binary: &Binary) -> Vec<Declared<'_>> {
    let mut all = with_slots(binary);
    for class in &binary.classes {
        let placed = class.bases.iter().filter_map(|base| Some((base, base.offset?)));
        let is_polymorphic = |base: &Base| !all[base.class].vptrs.is_empty();
        // The first base with a vptr counts as the one at 0, so it has to be.
        let mut has_primary = false;
        let is_usable = |&(base, offset): &(&Base, i64)| {
            has_primary |= offset == 0 && is_polymorphic(base);
            offset >= 0 && (has_primary || !is_polymorphic(base))
        };
        let bases: Vec<_> = placed.filter(is_usable).collect();
        let mut vptrs = Vec::from_iter(all[class.id].slots.first().map(|_| 0));
        let mut ancestors = Vec::new();
        for &(base, offset) in &bases {
            let Declared { vptrs: inner, ancestors: further, .. } = &all[base.class];
            vptrs.extend(inner.iter().map(|at| at.saturating_add(offset)));
            ancestors.push((base.class, offset));
            ancestors.extend(further.iter().map(|&(it, at)| (it, at.saturating_add(offset))));
        }
        vptrs.dedup();
        let has_every_base = bases.len() == class.bases.len()
            && bases.iter().all(|(base, _)| all[base.class].has_every_base);
        all[class.id] =
            Declared { bases, ancestors, vptrs, has_every_base, ..all[class.id].clone() };
    }
    all
}

/// An optimiser drops the table of a class that is only ever a base, and then a subclass's table
/// stands in: all of it for a later base, and for a first base the one entry that it must have.
fn with_slots(binary: &Binary) -> Vec<Declared<'_>> {
    fn whole(slots: &[Slot]) -> Declared<'_> {
        Declared { slots, has_every_slot: !slots.is_empty(), ..Declared::default() }
    }
    let own = binary.classes.iter().map(|class| class.table_at(0).map_or(&[][..], |it| &it.slots));
    let mut all: Vec<_> = own.map(whole).collect();
    for class in &binary.classes {
        for table in class.tables.iter().filter(|table| table.offset != 0) {
            let part =
                class.bases_at(table.offset).find(|it| Some(&it.name) == table.part.as_ref());
            if let Some(part) = part.filter(|part| all[part.class].slots.is_empty()) {
                all[part.class] = whole(&table.slots);
            }
        }
    }
    for class in binary.classes.iter().rev() {
        let has_slots = |base: &Base| !all[base.class].slots.is_empty();
        let at_start = || class.bases.iter().filter(|base| base.offset == Some(0));
        if let Some(first) = at_start().next()
            && !at_start().any(has_slots)
            && must_share_a_vptr(class, has_slots)
        {
            all[first.class].slots = all[class.id].slots.get(..1).unwrap_or_default();
        }
    }
    all
}

/// Itanium's base at 0 may be empty instead, unless a later base has a vptr.
fn must_share_a_vptr(class: &Class, has_slots: impl Fn(&Base) -> bool) -> bool {
    class.abi == Abi::Microsoft || class.bases.iter().any(|it| !it.is_virtual && has_slots(it))
}
