//! What virtual bases ask of a class: unique final overriders, and entries in its constructors.

use super::Model;
use crate::{ctor, errors::Errors};
use quote::quote;
use vtable_abi::{ClassId, tables::VirtualBase};

impl Model {
    pub fn has_virtual_bases(&self) -> bool {
        !self.tables().virtual_bases.is_empty()
    }

    /// The virtual bases in the order in which they are built.
    pub fn construction_order(&self) -> impl Iterator<Item = &VirtualBase> {
        let find =
            |class: &ClassId| self.tables().virtual_bases.iter().find(|it| it.class == *class);
        self.ancestry.hierarchy.construction_order(self.id).iter().filter_map(find)
    }

    /// The position of a virtual base among the direct bases, if it is one.
    pub fn position_of(&self, base: &VirtualBase) -> Option<usize> {
        self.bases.iter().position(|(member, class)| member.is_virtual && *class == base.class)
    }

    pub(super) fn check_final_overriders(&self, errors: &mut Errors) {
        // A base has reported its own.
        if self.bases.iter().any(|&(_, base)| !self.all_tables[base].ambiguities.is_empty()) {
            return;
        }
        for (first, second) in &self.tables().ambiguities {
            let name = self.ancestry.method(first.class, first.method).key;
            let [first, second] = [first, second].map(|it| &self.ancestry[it.class].name);
            let own = &self.class.ident;
            errors.on(own, format!("`{own}` has no unique final overrider of `{name}`: it inherits both `{first}::{name}` and `{second}::{name}`; add `#[overrides] fn {name}` to `{own}`"));
        }
    }

    /// Tells each `ctor!(Self { … })` in the block what entries it needs, and in what order.
    pub(super) fn supply_members(&mut self) {
        let virtual_bases = self.construction_order().map(|base| {
            let field = self.position_of(base).map(|position| &self.bases[position].0.ident);
            let class = &self.ancestry[base.class].rust_name;
            quote!((#class #field))
        });
        let optional = (self.is_abstract() || self.own().flags.is_broken).then(|| quote!(?));
        let others = self.class.members().filter(|it| !it.is_virtual).map(|it| &it.ident);
        let members = quote!([#optional #(#virtual_bases)* #(#others)*]);
        for body in self.block.methods.iter_mut().filter_map(|method| method.body.as_mut()) {
            // Printing a body is far quicker than walking it.
            if body.to_string().contains("ctor")
                && let Some(supplied) = ctor::supply_members(body, &self.class, &members)
            {
                *body = supplied;
            }
        }
    }
}
