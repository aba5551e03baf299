//! What a constructor or destructor stores in an object: its vptrs, vbptrs and vtordisps.

use crate::{
    expand::{
        partial,
        tables::{self, TABLES, construction::can_be_detached},
    },
    model::Model,
    tokens::local,
};
use proc_macro2::TokenStream;
use quote::quote;
use vtable_abi::{Abi, tables::Vbtable};

/// The items of `impl Class`.
pub fn class_items(model: &Model) -> TokenStream {
    [set_vptrs(model), set_vbptrs(model)].into_iter().flatten().collect()
}

fn set_vptrs(model: &Model) -> Option<TokenStream> {
    let (Model { public, runtime, .. }, own, [this, level]) =
        (model, model.tables(), ["this", "level"].map(local));
    own.tables.first()?;
    let set = |table: usize, route: TokenStream| {
        let mut start = tables::start(model, table);
        if !model.words.extras.is_empty() || model.has_instance_id() {
            start = quote!(const { #start });
        }
        quote!(#runtime::set_vptr(#this, #route, <Self as #public::Class>::TABLES, #start);)
    };
    let own_tables = &own.tables;
    let subobjects = || own.tables.iter().map(|table| table.subobject).enumerate();
    let mut stores: TokenStream =
        subobjects().map(|(table, at)| set(table, model.fixed_route_to(at))).collect();
    if model.has_virtual_bases() {
        // Itanium's first entry is the class's own vptr, through which the others are found.
        let from_vtt = own.vtt_entries.iter().map(|&(subobject, index)| {
            let route = model.route_to(subobject);
            let from_vtt = quote!(#level.set_vptr(#this, #route, #index););
            let table =
                subobjects().find(|it| it.1 == subobject).filter(|_| can_be_detached(model));
            let Some((table, _)) = table else { return from_vtt };
            // The class's own table knows more, and is right unless the base has moved.
            let fixed = model.fixed_route_to(subobject);
            let own = set(table, fixed.clone());
            quote!(if #route.follow(#this) == #fixed.follow(#this) { #own } else { #from_vtt })
        });
        let others =
            subobjects().filter(|(_, at)| own.vtt_entries.iter().all(|entry| entry.0 != *at));
        let may_get_other_record =
            model.own().flags.is_exported && model.record_for_construction(model.id).is_some();
        let others = others.map(|(table, at)| {
            let route = model.route_to(at);
            let own = set(table, route.clone());
            if !may_get_other_record {
                return own;
            }
            let len = own_tables[table].slots.len();
            quote!(#own {
                static COPY: #runtime::TableCopy<#len> = #runtime::TableCopy::new();
                #level.match_record(#this, #route, &COPY, <Self as #public::Class>::INFO.tables[#table].len);
            })
        });
        let displaced =
            own.virtual_bases.iter().filter(|it| it.has_vtordisp).map(|it| it.subobject);
        stores = quote! {
            if #level.is_complete() { #stores } else { #(#from_vtt)* #(#others)* }
            #(#runtime::set_vtordisp::<Self, #displaced>(#this, #level);)*
        };
    }
    if partial::has_real_tables(model) {
        stores = partial::set_vptrs(model);
    }
    let reference = tables::reference(model, TABLES);
    // A debug build would compile all those stores again for each caller.
    let inline = match model.has_virtual_bases() {
        true => {
            quote!(#[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
        }
        false => quote!(#[inline(always)]),
    };
    Some(quote! {
        const TABLES: &'static [#runtime::Word] = #reference;
        #inline
        unsafe fn set_vptrs(#this: *mut u8, #level: #runtime::Level) { unsafe { #stores } }
    })
}

fn set_vbptrs(model: &Model) -> Option<TokenStream> {
    (model.target.abi == Abi::Microsoft && model.has_virtual_bases()).then_some(())?;
    let (runtime, this) = (&model.runtime, local("this"));
    let stores = model.tables().vbtables.iter().map(|Vbtable { subobject, bases }| {
        let (class, offset) = (model.class_of(*subobject), model.offset_of(*subobject));
        let table = quote!(#runtime::vbtable::<#class, _>(<Self as #runtime::Storage>::RECORD, [#subobject, #(#bases),*]));
        quote!(#runtime::set_vbptr(#this.cast::<u8>().add(#offset), const { &#table });)
    });
    Some(quote! {
        #[inline(always)]
        unsafe fn set_vbptrs(#this: *mut Self) { unsafe { #(#stores)* } }
    })
}
