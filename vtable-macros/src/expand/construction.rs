//! The construction tables and the VTT.

use super::{
    covariance::Numbering,
    number, option,
    slots::Filling,
    tables::{self, TABLES, own_slots, record_address},
};
use crate::model::{Model, Words};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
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
            copies.push(copy(model, &object, group, table, start, record));
            prefixes.push(tables::prefix(
                model,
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
    let words = tables::with_prefixes(model, words, prefixes.into_iter());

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
    pub(super) fn record_for_construction(&self, class: ClassId) -> Option<String> {
        let name = &self.ancestry.hierarchy[class].name;
        rtti::record_for_construction(name, &self.all_tables[class], self.target)
    }
}

fn has_instance(model: &Model, object: &Object<'_>, group: &Group, table: &Table) -> bool {
    let class = object[group.subobject].class;
    model.ancestry[class].flags.is_generic
        && model.all_tables[class].tables[0].subobject == table.subobject
}

/// The `Copied` for one table.
fn copy(
    model: &Model,
    object: &Object<'_>,
    group: &Group,
    table: &Table,
    start: usize,
    record: &str,
) -> Option<TokenStream> {
    let (Model { public, runtime, .. }, origin) = (model, table.origin?);
    let class = model.static_class_of(object.embed(group.subobject, origin.subobject));
    let words = Words::new(&model.all_tables[origin.class], model.target.abi);
    let changes = own_slots(table).map(|slot| {
        let index =
            Numbering::new(model, &words, &class).slot(Position { table: origin.table, slot });
        let filling =
            Filling::embedded(object, group.subobject, table.subobject, table.slots[slot]);
        let function = filling.function(model, object);
        quote!((#index, #function))
    });
    let instance = match has_instance(model, object, group, table) {
        true => {
            let level = model.static_class_of(group.subobject);
            quote!(<#level as #public::Class>::INSTANCE)
        }
        false => option(None::<u8>),
    };
    let (record, index) = (record_address(record), origin.table);
    Some(quote!(#runtime::Copied {
        start: #start, rtti: #record, instance: #instance, changes: &[#(#changes),*],
        origin: (<#class as #public::Class>::INFO, <#class as #public::Class>::TABLES, #index),
    }))
}
