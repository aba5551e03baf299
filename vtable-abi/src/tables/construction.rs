//! The tables that a base uses while it is being constructed or destroyed, and the VTT that hands
//! them to it (Itanium C++ ABI, section 2.6).
//!
//! Microsoft has neither, which is why its `dynamic_cast` goes astray there: the locator of a
//! virtual base without a vtordisp assumes a complete object. Our classes pass each other a VTT
//! all the same, with copies of those tables whose locators are right.

use super::{Origin, Table, Tables, builder::Builder, itanium};
use crate::{Abi, ClassId, Hierarchy};
use alloc::{vec, vec::Vec};

/// The construction tables and the VTT of a complete object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Construction {
    /// One for each base that has virtual bases.
    pub groups: Vec<Group>,
    /// The VTT.
    pub vtt: Vec<VttEntry>,
}

/// The tables of one base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// The base.
    pub subobject: usize,
    /// Its tables, with subobjects numbered as in its own class. Offsets are still those of the
    /// complete object.
    pub tables: Vec<Table>,
    /// It belongs to the VTT of [`add_detached`].
    pub is_detached: bool,
}

/// The address of slot 0 of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VttEntry {
    /// The table's group, or `None` for the class's own tables.
    pub group: Option<usize>,
    /// Its position there.
    pub table: usize,
}

impl Builder<'_> {
    /// The class's own vptr, the VTTs of the non-virtual bases, the vptrs that depend on virtual
    /// bases, and the VTTs of those.
    pub(super) fn lay_out_vtt(&mut self, abi: Abi) {
        if self.result.virtual_bases.is_empty() {
            return;
        }
        let object = &self.object;
        let has_virtual_bases = |at: usize| !self.tables_of(at).virtual_bases.is_empty();
        let (mut entries, mut sub_vtts, mut len) = (Vec::new(), Vec::new(), 0);
        let mut add_sub_vtt = |base: usize, len: &mut usize| {
            if has_virtual_bases(base) {
                sub_vtts.push((base, *len));
                *len += self.tables_of(base).base_vtt_len;
            }
        };
        if abi == Abi::Itanium {
            entries.push((0, 0));
            len += 1;
        }
        for base in object.bases(0).filter(|&base| !object.is_virtual(base)) {
            add_sub_vtt(base, &mut len);
        }
        let needs_entry = |&at: &usize| match abi {
            Abi::Itanium => {
                self.hierarchy.is_dynamic(object[at].class)
                    && object[at].parent.is_none_or(|parent| self.primary_of(parent) != Some(at))
                    && (object[at].root != 0 || has_virtual_bases(at))
            }
            Abi::Microsoft => {
                self.result.virtual_base(object[at].root).is_some_and(|base| !base.has_vtordisp)
                    && self.result.tables.iter().any(|table| table.subobject == at)
            }
        };
        for subobject in object.graph_order().into_iter().skip(1).filter(needs_entry) {
            entries.push((subobject, len));
            len += 1;
        }
        let base_vtt_len = len;
        for base in &self.result.virtual_bases {
            add_sub_vtt(base.subobject, &mut len);
        }
        (self.result.vtt_entries, self.result.sub_vtts) = (entries, sub_vtts);
        self.result.base_vtt_len = base_vtt_len;
    }
}

/// What a complete object of `class` hands its bases. `built` is the result of
/// [`build`](super::build).
pub fn construction(
    hierarchy: &Hierarchy,
    built: &[Tables],
    class: ClassId,
    abi: Abi,
) -> Construction {
    if built[class].virtual_bases.is_empty() {
        return Construction::default();
    }
    let mut complete = Builder::new(hierarchy, class, built);
    complete.result.virtual_bases.clone_from(&built[class].virtual_bases);
    let mut result = Construction::default();
    add_entries(&mut result.vtt, 0, None, &complete, &built[class].tables);
    let bases = built[class].sub_vtts.iter().rev().copied().collect();
    add_groups(&mut result, &complete, bases, abi, false);
    result
}

/// Appends the VTT that a Microsoft class uses as a base of one that C++ defines, which hands it
/// none. Nothing is known there of where the virtual bases lie, so each of these tables presents
/// its virtual base as the whole object.
pub fn add_detached(
    result: &mut Construction,
    hierarchy: &Hierarchy,
    built: &[Tables],
    class: ClassId,
) {
    let start = result.vtt.len();
    add_groups(
        result,
        &Builder::new(hierarchy, class, built),
        vec![(0, start)],
        Abi::Microsoft,
        true,
    );
    result.vtt.resize(start + built[class].base_vtt_len, VttEntry::default());
}

/// Adds the tables of each pending base and of its own non-virtual bases, given where its VTT starts.
fn add_groups(
    result: &mut Construction,
    complete: &Builder<'_>,
    mut pending: Vec<(usize, usize)>,
    abi: Abi,
    is_detached: bool,
) {
    while let Some((base, start)) = pending.pop() {
        let (level, own) = (level(complete, base, abi), complete.tables_of(base));
        let group = Some(result.groups.len());
        add_entries(&mut result.vtt, start, group, &level, &level.result.tables);
        let nested = own.sub_vtts.iter().rev().filter(|(at, _)| level.object[*at].root == 0);
        pending.extend(nested.map(|(at, offset)| (base + at, start + offset)));
        result.groups.push(Group { subobject: base, tables: level.result.tables, is_detached });
    }
}

fn add_entries(
    vtt: &mut Vec<VttEntry>,
    start: usize,
    group: Option<usize>,
    level: &Builder<'_>,
    tables: &[Table],
) {
    let (heads, mut table_at) = (level.heads(), vec![0; level.object.len()]);
    tables.iter().enumerate().for_each(|(index, table)| table_at[table.subobject] = index);
    for &(subobject, index) in &level.tables_of(0).vtt_entries {
        let table = table_at[heads[subobject]];
        vtt.resize(vtt.len().max(start + index + 1), VttEntry::default());
        vtt[start + index] = VttEntry { group, table };
    }
}

/// The tables of `base` that depend on where the complete object has its virtual bases.
fn level<'a>(complete: &Builder<'a>, base: usize, abi: Abi) -> Builder<'a> {
    let class = complete.object[base].class;
    let mut level = Builder::new(complete.hierarchy, class, complete.built);
    let own = &complete.built[class];
    if abi == Abi::Itanium {
        for virtual_base in &mut level.result.virtual_bases {
            let there =
                complete.result.virtual_base(complete.object.virtual_base(virtual_base.class));
            let holder = there.and_then(|there| there.shares);
            virtual_base.shares = holder.and_then(|holder| complete.object.within(base, holder));
        }
        itanium::add_tables(&mut level, &[0], Some(0));
        itanium::finish(&mut level, complete.object.is_virtual(base));
    } else {
        for (table, Table { subobject, .. }) in own.tables.iter().enumerate() {
            level.add_table(*subobject, Some(Origin { subobject: 0, class, table }));
        }
    }
    let mut is_in_vtt = vec![false; level.object.len()];
    own.vtt_entries.iter().for_each(|&(at, _)| is_in_vtt[at] = true);
    level.result.tables.retain(|table| is_in_vtt[table.subobject]);
    level
}
