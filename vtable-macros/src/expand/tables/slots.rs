//! The function in a slot that a table cannot copy from its origin.

use super::covariance::Numbering;
use crate::{
    expand::methods::{fillers, virtuals::hidden_name},
    model::{Model, Words},
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use vtable_abi::{
    Abi, Object,
    tables::{Member, Position, Role, Slot, Thunk},
};

/// A slot, with every subobject numbered as in the class that is being expanded.
#[derive(Clone, Copy)]
pub struct Filling {
    /// The subobject of its table.
    pub from: usize,
    pub slot: Slot,
    /// Its place, if it is in the class's own tables.
    pub position: Option<Position>,
}

impl Filling {
    pub fn own(model: &Model, position: Position) -> Self {
        let table = &model.tables().tables[position.table];
        Self { from: table.subobject, slot: table.slots[position.slot], position: Some(position) }
    }

    /// A slot of a construction table, whose subobjects are numbered as in the class of `level`.
    pub fn embedded(object: &Object<'_>, level: usize, from: usize, slot: Slot) -> Self {
        let embed = |it: Member| Member { subobject: object.embed(level, it.subobject), ..it };
        let thunk = match slot.thunk {
            Thunk::Virtual { base, word } => {
                Thunk::Virtual { base: object.embed(level, base), word }
            }
            thunk => thunk,
        };
        let slot = Slot {
            overrider: embed(slot.overrider),
            declared: embed(slot.declared),
            thunk,
            ..slot
        };
        Self { from: object.embed(level, from), slot, position: None }
    }

    pub fn thunk(&self, model: &Model, object: &Object<'_>) -> Option<TokenStream> {
        model.thunk(object, self.from, self.slot.overrider, self.slot.thunk)
    }

    /// The `*const ()`.
    pub fn function(&self, model: &Model, object: &Object<'_>) -> TokenStream {
        let (runtime, Slot { overrider, declared, role, .. }) = (&model.runtime, self.slot);
        if self.slot.thunk == Thunk::Unused {
            return quote!(::core::ptr::null());
        }
        if let Some(copy) = self.in_overriders_tables(model, object) {
            return copy;
        }
        let step = self.thunk(model, object).unwrap_or_else(|| quote!(#runtime::Stay));
        let class = || model.class_of(overrider.subobject);
        let destructor = match role {
            Role::Method => None,
            Role::CompleteDestructor => Some("complete"),
            Role::DeletingDestructor => Some("deleting"),
            Role::ScalarDeletingDestructor => Some("scalar_deleting"),
        };
        if let Some(kind) = destructor {
            let (function, class) = (format_ident!("{kind}_destructor"), class());
            return quote!(#runtime::#function::<#class, #step> as *const ());
        }
        let key = &model.ancestry.hierarchy[overrider.class].methods[overrider.method].key;
        let conversion = model.conversion(overrider, declared, |at| model.class_of(at));
        let own = self.position.filter(|_| overrider.subobject == 0);
        if let Some(function) = own.and_then(|at| fillers::own_function(model, at, &step)) {
            return function;
        }
        match (class(), conversion) {
            (class, Some(conversion)) => {
                let name = hidden_name("converted", key);
                quote!(<#class>::#name::<#step, #conversion>())
            }
            (class, None) => {
                let name = hidden_name("slot", key);
                quote!(<#class>::#name::<#step>())
            }
        }
    }

    /// The same function in the tables of the base that has the overrider.
    fn in_overriders_tables(&self, model: &Model, object: &Object<'_>) -> Option<TokenStream> {
        let Member { subobject: base, class, .. } = self.slot.overrider;
        let is_portable =
            model.target.abi == Abi::Itanium || object[base].root == object[self.from].root;
        (base != 0 && is_portable).then_some(())?;
        let tables = &model.all_tables[class];
        let is_same = |from: usize, slot: Slot| {
            let theirs = Self::embedded(object, base, from, slot);
            let Slot { overrider, declared, role, thunk, .. } = theirs.slot;
            // A primary base's table goes by the name of whatever is outermost.
            let is_same_vptr = theirs.from == self.from || from == 0;
            (overrider, role, thunk) == (self.slot.overrider, self.slot.role, self.slot.thunk)
                && is_same_vptr
                && declared == self.slot.declared
        };
        let position = tables.tables.iter().enumerate().find_map(|(table, contents)| {
            let slot = contents.slots.iter().position(|&slot| is_same(contents.subobject, slot))?;
            Some(Position { table, slot })
        })?;
        let (public, class, words) =
            (&model.public, model.class_of(base), Words::new(tables, model.target.abi));
        let (table, slot) = (position.table, Numbering::new(model, &words, &class).slot(position));
        Some(
            quote!(<#class as #public::Class>::TABLES[<#class as #public::Class>::INFO.tables[#table].start + #slot].function()),
        )
    }
}
