//! The tables: their descriptions, and the words built from those.

use super::{number, virtuals};
use crate::model::Model;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use vtable_abi::{
    Abi, DESTRUCTOR,
    rtti::Rtti,
    tables::{Position, Role, Slot, Table},
};

fn own_slots(table: &Table) -> impl Iterator<Item = (usize, &Slot)> {
    table.slots.iter().enumerate().filter(|(_, slot)| slot.overrider.subobject == 0)
}

/// A `TableInfo` for each table.
pub fn descriptions(model: &Model) -> Vec<TokenStream> {
    let Model { runtime, public, .. } = model;
    let tables = &model.tables().tables;
    let describe_slot = |(index, slot): (usize, &Slot)| {
        let method = model.ancestry.method(slot.overrider.class, slot.overrider.method);
        let name = if method.key == DESTRUCTOR { "drop" } else { &method.key };
        let kind = match slot.role {
            Role::Method if method.flags.is_pure => format_ident!("Pure"),
            role => format_ident!("{}", format!("{role:?}")),
        };
        let this = model.tables().this_of(slot.overrider.method, model.target.abi);
        let (index, this_table) =
            (number(index), number(tables.partition_point(|table| table.subobject < this)));
        quote!(#runtime::OwnSlot(#index, #name, #public::SlotKind::#kind, #this_table))
    };
    let describe = |(table, start): (&Table, usize)| {
        let (start, len, own) =
            (number(start), number(table.slots.len()), own_slots(table).map(describe_slot));
        let origin = table.origin.map_or(quote!(None), |origin| {
            let (base, table) = (
                number(model.object().bases(0).take_while(|&it| it != origin.subobject).count()),
                number(origin.table),
            );
            quote!(Some((#base, #table)))
        });
        quote!(#runtime::TableInfo { start: #start, len: #len, origin: ::core::option::Option::#origin, own: &[#(#own),*] })
    };
    tables.iter().zip(model.tables().address_points(model.target.abi).0).map(describe).collect()
}

pub fn function(model: &Model, position: Position, slot: &Slot) -> TokenStream {
    let (runtime, subobject) =
        (&model.runtime, number(model.tables().tables[position.table].subobject));
    let destructor = match slot.role {
        Role::Method => return virtuals::slot_function(model, slot, position),
        Role::CompleteDestructor => quote!(complete_destructor),
        Role::DeletingDestructor => quote!(deleting_destructor),
        Role::ScalarDeletingDestructor => quote!(scalar_deleting_destructor),
    };
    quote!(#runtime::#destructor::<Self, #subobject> as *const ())
}

/// Whether the tables are a static. Those of a template cannot be, and those of an `extern` class
/// refer to C++ symbols that only its subclasses should need.
fn is_static(model: &Model) -> bool {
    !model.class.is_template() && !model.own().flags.is_extern
}

/// The value of `Class::TABLES`.
pub fn reference(model: &Model) -> TokenStream {
    if is_static(model) { quote!(&__TABLES) } else { quote!(&Self::__WORDS) }
}

pub fn expand(model: &Model, rtti: &Rtti) -> Option<TokenStream> {
    if !model.is_dynamic() {
        return None;
    }
    let Model { runtime, public, .. } = model;
    let words =
        model.tables().address_points(model.target.abi).1 + usize::from(model.has_instance_id());
    let bases = model.bases.iter().map(|(base, _)| model.as_static(&base.ty));
    let records = rtti.table_records.iter().map(|label| {
        quote!({ unsafe extern "C" { #[link_name = #label] static RTTI: u8; } &raw const RTTI })
    });
    let functions = model.tables().tables.iter().enumerate().flat_map(|(table, contents)| {
        own_slots(contents)
            .map(move |(index, slot)| function(model, Position { table, slot: index }, slot))
    });
    let header = model.impl_for_block(quote!());
    let definition = is_static(model).then(|| {
        let ty = model.as_static(quote!(Self));
        let symbol = table_symbol(model).into_iter();
        quote!(#(#[unsafe(export_name = #symbol)])* static __TABLES: [#runtime::Word; #words] = <#ty>::__WORDS;)
    });
    Some(quote! {
        #header {
            const __WORDS: [#runtime::Word; #words] = #runtime::assemble(
                &__class::INFO,
                &[#(<#bases as #public::Class>::TABLES),*],
                &[#(#records),*],
                &[#(#functions),*],
                <Self as #public::Class>::INSTANCE,
            );
        }
        #definition
    })
}

/// clang casts to a final class by comparing the vptr with the class's table symbol, and an
/// inline constructor of an exported class stores it.
fn table_symbol(model: &Model) -> Option<String> {
    let flags = model.own().flags;
    ((flags.is_final || flags.is_exported) && flags.is_named && model.target.abi == Abi::Itanium)
        .then(|| model.table_symbols().swap_remove(0).symbol)
}

impl Model {
    pub(super) fn table_symbols(&self) -> Vec<vtable_abi::names::TableSymbol> {
        vtable_abi::names::table_symbols(
            &self.ancestry.hierarchy,
            &self.all_tables,
            self.id,
            self.target,
        )
    }
}
