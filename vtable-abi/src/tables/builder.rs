//! What the two ABIs do alike: copy the bases' tables, override in them, and append to them.

use super::{
    Member, Origin, Position, Role, Slot, Table, Tables, Thunk, VirtualBase,
    overriders::{Dominance, declaration},
};
use crate::{ClassId, Hierarchy, Method, Object, hierarchy::Key};
use alloc::{collections::BTreeMap, vec, vec::Vec};

pub(super) struct Builder<'a> {
    pub hierarchy: &'a Hierarchy,
    pub class: ClassId,
    pub object: Object<'a>,
    /// The tables of the classes before this one.
    pub built: &'a [Tables],
    pub dominance: Dominance,
    pub result: Tables,
}

impl<'a> Builder<'a> {
    pub fn new(hierarchy: &'a Hierarchy, class: ClassId, built: &'a [Tables]) -> Self {
        let object = hierarchy.object(class);
        let virtual_base = |&class: &ClassId| VirtualBase {
            class,
            subobject: object.virtual_base(class),
            entry: 0,
            shares: None,
            has_vtordisp: false,
        };
        let result = Tables {
            call_sites: vec![None; hierarchy[class].methods.len()],
            virtual_bases: hierarchy.virtual_bases(class).iter().map(virtual_base).collect(),
            ..Tables::default()
        };
        Self { hierarchy, class, object, built, dominance: Dominance::default(), result }
    }

    /// The tables of a subobject's class.
    pub fn tables_of(&self, subobject: usize) -> &Tables {
        self.built.get(self.object[subobject].class).unwrap_or(&self.result)
    }

    /// The primary base that a subobject has in its own class.
    pub fn primary_of(&self, subobject: usize) -> Option<usize> {
        Some(self.object.embed(subobject, self.tables_of(subobject).primary_base?))
    }

    /// For each subobject, the outermost one that has its vptr.
    pub fn heads(&self) -> Vec<usize> {
        let holder = |subobject: usize| match self.object[subobject].parent {
            Some(parent) => (self.primary_of(parent) == Some(subobject)).then_some(parent),
            None => self.result.virtual_base(subobject).and_then(|base| base.shares),
        };
        let mut heads: Vec<usize> =
            (0..self.object.len()).map(|at| holder(at).unwrap_or(at)).collect();
        for at in 0..heads.len() {
            while heads[at] != heads[heads[at]] {
                heads[at] = heads[heads[at]];
            }
        }
        heads
    }

    pub fn method(&self, member: Member) -> &'a Method {
        &self.hierarchy[member.class].methods[member.method]
    }

    pub fn key(&self, member: Member) -> Key {
        self.hierarchy.key(member.class, member.method)
    }

    pub fn own(&self, method: usize) -> Member {
        Member { subobject: 0, class: self.class, method }
    }

    /// The tables of `base` as they are there, by the subobject that has each here.
    pub fn origins_in(&self, base: usize) -> impl Iterator<Item = (usize, Origin)> {
        let class = self.object[base].class;
        self.built[class].tables.iter().enumerate().map(move |(table, inherited)| {
            (self.object.embed(base, inherited.subobject), Origin { subobject: base, class, table })
        })
    }

    /// The slots of a base's table in our numbers, still with the base's overriders.
    pub fn inherited_slots(&self, origin: Origin) -> Vec<Slot> {
        let embed = |subobject| self.object.embed(origin.subobject, subobject);
        let member = |member: Member| Member { subobject: embed(member.subobject), ..member };
        let inherit = |slot: &Slot| Slot {
            overrider: member(slot.overrider),
            declared: member(slot.declared),
            thunk: match slot.thunk {
                Thunk::Virtual { base, word } => Thunk::Virtual { base: embed(base), word },
                thunk => thunk,
            },
            is_inherited: true,
            ..*slot
        };
        self.built[origin.class].tables[origin.table].slots.iter().map(inherit).collect()
    }

    pub fn add_table(&mut self, subobject: usize, origin: Option<Origin>) {
        let slots = origin.map(|origin| self.inherited_slots(origin)).unwrap_or_default();
        self.result.tables.push(Table { subobject, origin, offsets: Vec::new(), slots });
    }

    /// Puts the final overrider in every slot.
    pub fn override_inherited(&mut self) {
        for slot in self.result.tables.iter_mut().flat_map(|table| &mut table.slots) {
            let key = self.hierarchy.key(slot.declared.class, slot.declared.method);
            let overrider = match (
                declaration(&self.object, 0, key),
                self.object[slot.declared.subobject].root,
            ) {
                (Some(own), _) => Some(own),
                (None, 0) => None,
                (None, root) => self.dominance.outside(&self.object, root, key),
            };
            if let Some(overrider) = overrider.filter(|found| *found != slot.overrider) {
                (slot.overrider, slot.is_inherited) = (overrider, false);
            }
        }
    }

    /// By method of the class: the latest slot that it overrides in a table.
    pub fn overridden_in(&self, table: usize) -> BTreeMap<usize, usize> {
        let slots = self.result.tables[table].slots.iter().enumerate();
        let own = slots.filter(|(_, slot)| {
            slot.overrider.subobject == 0 && slot.role != Role::DeletingDestructor
        });
        own.map(|(index, slot)| (slot.overrider.method, index)).collect()
    }

    /// Whether the two methods' results may point to different classes.
    pub fn results_differ(&self, left: Member, right: Member) -> bool {
        self.method(left).may_be_covariant_with(self.method(right))
    }

    /// Gives a method a new slot at the end of a table.
    pub fn append(
        &mut self,
        table: usize,
        method: usize,
        role: Role,
        merges_with: Option<usize>,
    ) -> Position {
        let own = self.own(method);
        let slots = &mut self.result.tables[table].slots;
        slots.push(Slot {
            overrider: own,
            declared: own,
            role,
            thunk: Thunk::Fixed,
            merges_with,
            is_inherited: false,
        });
        Position { table, slot: slots.len() - 1 }
    }

    /// Sets the thunk of every slot. The second result says whether an equal thunk in the origin
    /// is the same code.
    pub fn set_thunks(&mut self, mut thunk_of: impl FnMut(&Self, &Table, &Slot) -> (Thunk, bool)) {
        for table in 0..self.result.tables.len() {
            for index in 0..self.result.tables[table].slots.len() {
                let read = &self.result.tables[table];
                let (thunk, is_portable) = thunk_of(self, read, &read.slots[index]);
                // Two slots that may turn out to be one must be written together, in order.
                let follows =
                    read.slots[index].merges_with.is_none_or(|it| read.slots[it].is_inherited);
                let slot = &mut self.result.tables[table].slots[index];
                slot.is_inherited &= is_portable && follows && slot.thunk == thunk;
                slot.thunk = thunk;
            }
        }
    }
}
