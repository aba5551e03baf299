//! The class's run-time description, and the RTTI that leads to it.

use super::assembly;
use crate::{
    expand::{export, option, partial, tables},
    model::Model,
    tokens::hash,
};
use proc_macro2::TokenStream;
use quote::quote;
use std::ffi::CString;
use vtable_abi::{ClassId, rtti::Rtti, tables::Group};

/// The name in RTTI of a class that C++ defines.
fn cpp_type_name(model: &Model, class: ClassId) -> Option<String> {
    let flags = model.ancestry[class].flags;
    (flags.is_extern && flags.is_named)
        .then(|| model.ancestry.hierarchy[class].name.type_name(model.target))
}

/// What casts compare first. All declarations of one C++ class have the same.
fn key(model: &Model, class: ClassId) -> u32 {
    cpp_type_name(model, class).as_ref().map_or(model.ancestry[class].id, hash) as u32
}

pub fn expand(model: &Model, rtti: &Rtti, groups: &[Group]) -> TokenStream {
    let runtime = &model.runtime;
    let own = model.own();
    let (name, abi) = (&own.name, model.abi());
    let key = key(model, model.id);
    let cpp_type_name = cpp_type_name(model, model.id).and_then(|name| CString::new(name).ok());
    let cpp_type_name = cpp_type_name.map_or(quote!(None), |name| quote!(Some(#name)));
    let describe = |subobject: usize| {
        let ty = model.static_class_of(subobject);
        quote!(#runtime::BaseInfo::of::<#ty>(Self::RECORD, #subobject))
    };
    let (public, object) = (&model.public, model.object());
    let bases = object.bases(0).map(describe);
    let read_key = |_, ty| Some(quote!(<#ty as #public::Class>::INFO.key));
    let bases = model.after_ancestors(&read_key, quote!(&[#(#bases),*]));
    let virtual_bases = model.tables().virtual_bases.iter().map(|base| describe(base.subobject));
    let tables = tables::descriptions(model);
    let export = export::identity(model);
    let partial = option(partial::description(model));
    let rtti = assembly::expand(model, rtti, groups);
    // `global_asm!` must be an item of a module, and a module cannot see the items of a function.
    // `Shared` is the bridge.
    quote! {
        mod __class {
            pub(super) struct Shared;
            pub(super) static INFO: #runtime::ClassInfo = Shared::INFO;
            #rtti
        }
        impl __class::Shared {
            const INFO: #runtime::ClassInfo = #runtime::ClassInfo {
                name: #name,
                cpp_type_name: ::core::option::Option::#cpp_type_name,
                export: #export,
                abi: #abi,
                key: #key,
                bases: #bases,
                virtual_bases: &[#(#virtual_bases),*],
                tables: &[#(#tables),*],
                partial: #partial,
            };
        }
    }
}
