//! Virtual tables: which there are, and what each slot holds.

mod itanium;
mod microsoft;

use crate::{Abi, ClassId, Dispatch, Hierarchy, Method};
use alloc::{collections::BTreeMap, vec::Vec};

/// The table behind one vptr.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The outermost subobject that starts with this vptr.
    pub subobject: usize,
    /// The table that this one was copied from before overriding and appending.
    pub origin: Option<Origin>,
    /// The slots, counted from the address that the vptr holds.
    pub slots: Vec<Slot>,
}

/// A table of a direct base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The base's position among the direct bases.
    pub base: usize,
    /// The table's position among that base's tables.
    pub table: usize,
}

/// One function pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The class of the final overrider.
    pub class: ClassId,
    /// The overrider's position among that class's methods.
    pub method: usize,
    /// The subobject of that class.
    pub subobject: usize,
    /// The subobject that the overrider takes as `this`. If it starts elsewhere than the table's
    /// subobject, the slot holds a thunk.
    pub this: usize,
    /// Which function of the method it is.
    pub role: Role,
}

/// The functions that a virtual method can put in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An ordinary method.
    Method,
    /// Itanium's D1: destroys the object.
    CompleteDestructor,
    /// Itanium's D0: destroys the object and frees it.
    DeletingDestructor,
    /// Microsoft's only destructor slot: frees the object if its flags say so.
    ScalarDeletingDestructor,
}

/// A slot's place among the tables of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The table.
    pub table: usize,
    /// The slot in it.
    pub slot: usize,
}

/// The tables of one class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tables {
    /// One per vptr, in address order.
    pub tables: Vec<Table>,
    /// For each method of the class, the slot that a call through this class uses, if it is
    /// virtual. For an Itanium destructor it is the first of the two.
    pub call_sites: Vec<Option<Position>>,
}

impl Tables {
    /// With the tables back to back: the word at which each has slot 0, and the number of words.
    pub fn address_points(&self, abi: Abi) -> (Vec<usize>, usize) {
        let mut end = 0;
        let point = |table: &Table| {
            let point = end + abi.table_prefix();
            end = point + table.slots.len();
            point
        };
        (self.tables.iter().map(point).collect(), end)
    }
}

/// The tables of every class in `hierarchy`, by [`ClassId`].
pub fn build(hierarchy: &Hierarchy, abi: Abi) -> Vec<Tables> {
    let mut built: Vec<Tables> = Vec::new();
    for class in hierarchy.ids() {
        let mut builder = Builder::inherit(hierarchy, class, &built);
        builder.override_inherited(abi);
        match abi {
            Abi::Itanium => itanium::append_slots(&mut builder),
            Abi::Microsoft => microsoft::append_slots(&mut builder),
        }
        built.push(builder.result);
    }
    built
}

struct Builder<'a> {
    hierarchy: &'a Hierarchy,
    class: ClassId,
    result: Tables,
}

impl<'a> Builder<'a> {
    fn inherit(hierarchy: &'a Hierarchy, class: ClassId, built: &[Tables]) -> Self {
        let mut tables: Vec<Table> = Vec::new();
        for (base, (base_class, shift)) in hierarchy.direct_bases(class).enumerate() {
            for (table, inherited) in built[base_class].tables.iter().enumerate() {
                let shifted = |slot: &Slot| Slot {
                    subobject: slot.subobject + shift,
                    this: slot.this + shift,
                    ..*slot
                };
                tables.push(Table {
                    subobject: if tables.is_empty() { 0 } else { inherited.subobject + shift },
                    origin: Some(Origin { base, table }),
                    slots: inherited.slots.iter().map(shifted).collect(),
                });
            }
        }
        if tables.is_empty() && hierarchy.is_dynamic(class) {
            tables.push(Table { subobject: 0, origin: None, slots: Vec::new() });
        }
        let call_sites = alloc::vec![None; hierarchy[class].methods.len()];
        Self { hierarchy, class, result: Tables { tables, call_sites } }
    }

    fn methods(&self) -> &'a [Method] {
        &self.hierarchy[self.class].methods
    }

    fn virtuals(&self) -> impl Iterator<Item = (usize, &'a Method)> + use<'a> {
        self.methods().iter().enumerate().filter(|(_, method)| method.dispatch != Dispatch::Static)
    }

    /// Puts each override in every slot of its key, and makes the first of those its call site.
    fn override_inherited(&mut self, abi: Abi) {
        let own: BTreeMap<&str, usize> =
            self.virtuals().map(|(index, method)| (&*method.key, index)).collect();
        for table in 0..self.result.tables.len() {
            for slot in 0..self.result.tables[table].slots.len() {
                let Slot { class, method, role, .. } = self.result.tables[table].slots[slot];
                let Some(&method) = own.get(&*self.hierarchy[class].methods[method].key) else {
                    continue;
                };
                let first = *self.result.call_sites[method].get_or_insert(Position { table, slot });
                let this = match abi {
                    Abi::Itanium => 0,
                    Abi::Microsoft => microsoft::this_of(role, &self.result.tables[first.table]),
                };
                self.result.tables[table].slots[slot] =
                    Slot { class: self.class, method, subobject: 0, this, role };
            }
        }
    }

    /// Gives a method new slots at the end of the first table, and calls it there.
    fn append(&mut self, method: usize, roles: &[Role]) {
        let slots = &mut self.result.tables[0].slots;
        self.result.call_sites[method] = Some(Position { table: 0, slot: slots.len() });
        slots.extend(roles.iter().map(|&role| Slot {
            class: self.class,
            method,
            subobject: 0,
            this: 0,
            role,
        }));
    }
}
