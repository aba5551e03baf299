//! The construction tables and the VTT.

use super::{TABLES, covariance::Numbering, own_slots, record_address, slots::Filling};
use crate::{
    expand::{number, option, tables},
    model::{Model, Words},
    tokens::local,
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::HashMap;
use vtable_abi::{
    Abi, ClassId, Object,
    rtti::{self, Rtti},
    tables::{Construction, Group, Position, Table, VttEntry, add_detached, construction},
};

const CONSTRUCTION: &str = "__CONSTRUCTION";
const VTT: &str = "__VTT";

/// Only a complete object hands out a VTT, and a class that has to make do without one.
fn has_vtt(model: &Model) -> bool {
    model.has_virtual_bases() && (!model.is_abstract() || can_be_detached(model))
}

pub fn can_be_detached(model: &Model) -> bool {
    model.own().flags.is_exported && model.target.abi == Abi::Microsoft
}

pub fn of(model: &Model) -> Construction {
    if !has_vtt(model) {
        return Construction::default();
    }
    let Model { ancestry, all_tables, id, .. } = model;
    let mut result = construction(&ancestry.hierarchy, all_tables, *id, model.target.abi);
    if can_be_detached(model) {
        add_detached(&mut result, &ancestry.hierarchy, all_tables, *id);
    }
    result
}

/// The items of `impl Class` that lead to the VTT.
pub fn class_items(model: &Model) -> Option<TokenStream> {
    model.has_virtual_bases().then_some(())?;
    let (runtime, vtt) =
        (&model.runtime, has_vtt(model).then(|| tables::reference(model, VTT)).into_iter());
    let parts = model.tables().sub_vtts.iter().map(|(base, start)| quote!((#base, #start)));
    Some(quote! {
        #(const VTT: &'static [#runtime::Word] = #vtt;)*
        const SUB_VTTS: &'static [(usize, usize)] = &[#(#parts),*];
    })
}

pub fn expand(
    model: &Model,
    Construction { groups, vtt }: &Construction,
    rtti: &Rtti,
) -> Option<TokenStream> {
    has_vtt(model).then_some(())?;
    let (runtime, object) = (&model.runtime, model.object());
    let (mut end, mut starts, mut copies, mut prefixes) = (0, Vec::new(), Vec::new(), Vec::new());
    let mut locals = Locals::default();
    for (group, records) in groups.iter().zip(&rtti.group_records) {
        let mut own_starts = Vec::new();
        let class = object[group.subobject].class;
        let in_cpp =
            model.record_for_construction(class).filter(|_| model.ancestry[class].flags.is_extern);
        for (table, record) in group.tables.iter().zip(records) {
            let record = in_cpp.as_ref().unwrap_or(record);
            let start = end + table.offsets.len() + model.target.abi.table_prefix();
            // One more word has room for the instance of a generic class.
            end =
                start + table.slots.len() + usize::from(has_instance(model, &object, group, table));
            copies.push(copy(model, &object, group, table, start, record, &mut locals));
            prefixes.push(tables::prefix(
                &object,
                group.subobject,
                table,
                number(start).into_token_stream(),
            ));
            own_starts.push(start);
        }
        starts.push(own_starts);
    }
    let words = quote!(#runtime::construction_tables(&[#(#copies),*]));
    let (words, bindings) =
        (tables::with_prefixes(model, words, prefixes.into_iter()), locals.bindings);
    let words = quote!({ #bindings #words });

    let entries = vtt.iter().map(|&VttEntry { group, table }| match group {
        Some(group) => {
            let start = starts[group][table];
            quote!((false, #start))
        }
        None => {
            let start = tables::start(model, table);
            quote!((true, #start))
        }
    });
    let own = if model.tables().tables.is_empty() {
        quote!(&[])
    } else {
        tables::reference(model, TABLES)
    };
    let (others, len) = (tables::reference(model, CONSTRUCTION), vtt.len());
    let pointers = quote!(#runtime::vtt(#own, #others, [#(#entries),*]));
    let [words, pointers] =
        [(CONSTRUCTION, end, words), (VTT, len, pointers)].map(|(name, len, value)| {
            tables::define(model, name, &len.into_token_stream(), &value, None)
        });
    Some(quote!(#words #pointers))
}

impl Model {
    pub fn record_for_construction(&self, class: ClassId) -> Option<String> {
        let name = &self.ancestry.hierarchy[class].name;
        rtti::record_for_construction(name, &self.all_tables[class], self.target)
    }
}

fn has_instance(model: &Model, object: &Object<'_>, group: &Group, table: &Table) -> bool {
    let class = object[group.subobject].class;
    model.ancestry[class].flags.is_generic
        && model.all_tables[class].tables[0].subobject == table.subobject
}

/// What many tables have in common.
#[derive(PartialEq, Eq, Hash)]
enum Common {
    Record(String),
    /// The tables of this subobject's class.
    Origin(usize),
    Instance(Option<usize>),
}

/// Gives each common value a variable. Stacked diamonds have thousands of tables.
#[derive(Default)]
struct Locals {
    names: HashMap<Common, Ident>,
    bindings: TokenStream,
}

impl Locals {
    fn name(&mut self, common: Common, value: impl FnOnce() -> TokenStream) -> Ident {
        let number = self.names.len();
        let bind = || {
            let (name, value) = (local(&format!("__common{number}")), value());
            self.bindings.extend(quote!(let #name = #value;));
            name
        };
        self.names.entry(common).or_insert_with(bind).clone()
    }
}

/// The `Copied` for one table.
fn copy(
    model: &Model,
    object: &Object<'_>,
    group: &Group,
    table: &Table,
    start: usize,
    record: &str,
    locals: &mut Locals,
) -> Option<TokenStream> {
    let (public, origin) = (&model.public, table.origin?);
    let base = object.embed(group.subobject, origin.subobject);
    let class = || model.static_class_of(base);
    let changes = own_slots(table).map(|slot| {
        let words = Words::new(&model.all_tables[origin.class], model.target.abi);
        let index =
            Numbering::new(model, &words, &class()).slot(Position { table: origin.table, slot });
        let filling =
            Filling::embedded(object, group.subobject, table.subobject, table.slots[slot]);
        let function = filling.function(model, object);
        quote!((#index, #function))
    });
    let level = has_instance(model, object, group, table).then_some(group.subobject);
    let instance = locals.name(Common::Instance(level), || {
        let level = level.map(|level| model.static_class_of(level));
        level.map_or(option(None::<u8>), |level| quote!(<#level as #public::Class>::INSTANCE))
    });
    let record = locals.name(Common::Record(record.into()), || record_address(record));
    let tables = locals.name(Common::Origin(base), || {
        let class = class();
        quote!((<#class as #public::Class>::INFO, <#class as #public::Class>::TABLES))
    });
    let index = origin.table;
    Some(quote!((#start, #record, #tables, #index, #instance, &[#(#changes),*])))
}
