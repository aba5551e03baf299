//! The words of our tables, once the layouts have decided which covariant slots exist.

use crate::model::Model;
use crate::oracle::{Entry, UNUSED};
use crate::{program::result, source};
use vtable_abi::covariance::{self, Extra};
use vtable_abi::tables::{self, Member, Position, Role, Slot, Table, Thunk};
use vtable_abi::{Abi, ClassId, Dispatch, Object};

/// The tables of a class, or the construction tables of one of its bases.
pub struct View<'a> {
    model: &'a Model<'a>,
    object: Object<'a>,
    /// The subobject whose class numbers the subobjects in `tables`.
    pub level: usize,
    pub tables: &'a [Table],
    points: Vec<usize>,
    pub extras: Vec<Extra>,
}

impl<'a> Model<'a> {
    pub fn view(&'a self, class: ClassId, group: Option<usize>) -> View<'a> {
        let group = group.map(|group| &self.constructions[class].groups[group]);
        let (level, tables) =
            group.map_or((0, &self.tables[class].tables), |it| (it.subobject, &it.tables));
        let (points, _) = tables::address_points(tables, self.target.abi);
        let mut extras = Vec::new();
        for (table, point) in tables.iter().zip(&points) {
            for (index, slot) in table.slots.iter().enumerate() {
                extras.extend(slot.merges_with.map(|other| Extra {
                    word: point + index,
                    merges_with: point + other,
                    is_needed:
                        !self.conversion(slot.declared, table.slots[other].declared).is_empty(),
                }));
            }
        }
        View { model: self, object: self.hierarchy.object(class), level, tables, points, extras }
    }

    /// The way from one method's result to another's.
    fn conversion(&self, from: Member, to: Member) -> Vec<i64> {
        let pointee = |it: Member| result(&self.hierarchy[it.class].methods[it.method]);
        let (Some(from), Some(to)) = (pointee(from), pointee(to)) else { return Vec::new() };
        let base = self.hierarchy.object(from).iter().position(|it| it.class == to);
        let address =
            self.address(from, base.expect("a slot's result is a base of its overrider's"));
        match (address.lookup, self.target.abi) {
            (None, _) => unless_zero(address.offset),
            (Some(lookup), Abi::Itanium) => vec![address.offset, lookup.byte],
            (Some(lookup), Abi::Microsoft) => {
                let rest = [lookup.byte / 4, address.offset - lookup.pointer];
                unless_zero(lookup.pointer).into_iter().chain(rest).collect()
            }
        }
    }

    /// Whether two covariant slots exist that Microsoft cannot have together.
    pub fn has_conflict(&self, class: ClassId) -> bool {
        let conflicts = &self.tables[class].conflicts;
        !conflicts.is_empty() && {
            let view = self.view(class, None);
            conflicts.iter().any(|&(left, right)| view.exists(left) && view.exists(right))
        }
    }

    pub fn adds_covariant_slot(&self, class: ClassId, table: usize) -> bool {
        let view = self.view(class, None);
        view.tables[table].slots.iter().enumerate().any(|(slot, it)| {
            it.merges_with.is_some()
                && it.declared.subobject == 0
                && view.exists(Position { table, slot })
        })
    }

    /// Whether we expect clang to number a slot of the class differently.
    pub fn follows_a_lost_slot(&self, class: ClassId) -> bool {
        let view = self.view(class, None);
        (0..view.tables.len()).any(|table| {
            let exists = |&slot: &usize| view.exists(Position { table, slot });
            let mut lost = tables::lost_slots(&view.object, &view.tables[table]).into_iter();
            lost.any(|it| exists(&it.slot) && it.is_lost_alone != it.reversed_by.iter().any(exists))
                && self.adds_covariant_slot(class, table)
        })
    }
}

fn unless_zero(number: i64) -> Vec<i64> {
    Vec::from_iter((number != 0).then_some(number))
}

impl View<'_> {
    pub fn offset(&self, subobject: usize) -> i64 {
        let layout = self.model.layouts[self.object[0].class];
        layout.offset_of(self.object.embed(self.level, subobject)) as i64
    }

    /// The class whose RTTI the tables have.
    pub fn class(&self) -> ClassId {
        self.object[self.level].class
    }

    /// The real word of a table's slot 0.
    pub fn address_point(&self, table: usize) -> usize {
        self.renumber(self.points[table])
    }

    /// How many words really precede one that was counted as if all slots existed.
    pub fn renumber(&self, word: usize) -> usize {
        covariance::words_before(&self.extras, word)
    }

    /// The real position of a slot in its table.
    pub fn index(&self, Position { table, slot }: Position) -> usize {
        covariance::slot_word(&self.extras, self.points[table] + slot) - self.address_point(table)
    }

    fn exists(&self, Position { table, slot }: Position) -> bool {
        self.extras.iter().all(|extra| extra.word != self.points[table] + slot || extra.is_needed)
    }

    /// Itanium's numbers before the RTTI pointer, in address order.
    pub fn offsets(&self, table: usize) -> Vec<i64> {
        let Table { subobject, offsets, .. } = &self.tables[table];
        let top = (self.model.target.abi == Abi::Itanium).then_some(&0);
        offsets
            .iter()
            .rev()
            .chain(top)
            .map(|&to| self.offset(to) - self.offset(*subobject))
            .collect()
    }

    pub fn entries(&self, table: usize) -> Vec<Entry> {
        self.write(table, Vec::new(), |_| true)
    }

    /// The same, made by copying the origin and writing only the slots that are not inherited.
    pub fn copied_entries(&self, table: usize) -> Vec<Entry> {
        let origin = self.tables[table].origin;
        let copy = origin.map(|it| self.model.view(it.class, None).entries(it.table));
        self.write(table, copy.unwrap_or_default(), |slot| !slot.is_inherited)
    }

    fn write(
        &self,
        table: usize,
        mut entries: Vec<Entry>,
        wanted: fn(&Slot) -> bool,
    ) -> Vec<Entry> {
        for (number, slot) in self.tables[table].slots.iter().enumerate().filter(|it| wanted(it.1))
        {
            let index = self.index(Position { table, slot: number });
            entries.resize(entries.len().max(index + 1), Entry::default());
            entries[index] = self.entry(slot, self.tables[table].subobject);
        }
        entries
    }

    fn entry(&self, slot: &Slot, from: usize) -> Entry {
        if slot.thunk == Thunk::Unused {
            return Entry { function: UNUSED.into(), ..Entry::default() };
        }
        let owner = &self.model.program[slot.overrider.class];
        let method = &self.model.hierarchy[slot.overrider.class].methods[slot.overrider.method];
        let mut function = source::declarator(owner, method, &format!("{}::", owner.qualified()));
        function += match slot.role {
            Role::Method => "",
            Role::CompleteDestructor => " [complete]",
            Role::DeletingDestructor => " [deleting]",
            Role::ScalarDeletingDestructor => " [scalar deleting]",
        };
        let mut entry = Entry { function, ..Entry::default() };
        if method.dispatch == Dispatch::Pure {
            entry.function += " [pure]";
        } else {
            entry.result = self.model.conversion(slot.overrider, slot.declared);
        }
        if method.dispatch != Dispatch::Pure || self.model.target.abi == Abi::Microsoft {
            entry.this = self.thunk(slot, from);
        }
        entry
    }

    fn thunk(&self, slot: &Slot, from: usize) -> Vec<i64> {
        let Model { tables, layouts, target, .. } = self.model;
        let Member { subobject, class, method } = slot.overrider;
        let this = layouts[class].offset_of(tables[class].this_of(method, target.abi)) as i64;
        let start = self.offset(from);
        let fixed = self.offset(subobject) + this - start;
        let vtordisp = || self.offset(self.object[from].root) - start - 4;
        match slot.thunk {
            Thunk::Fixed | Thunk::Unused => unless_zero(fixed),
            Thunk::Virtual { base, word } => {
                vec![self.offset(base) - start, word as i64 * target.pointer_size() as i64]
            }
            Thunk::Vtordisp => vec![vtordisp(), fixed],
            Thunk::VtordispEx => {
                let lookup = self.model.address(self.class(), subobject).lookup.unwrap();
                vec![vtordisp(), start - lookup.pointer, lookup.byte, this]
            }
        }
    }
}
