//! The class's run-time description, and the RTTI that leads to it.

use super::{assembly, export, number, option, partial, tables};
use crate::{model::Model, tokens::hash};
use proc_macro2::TokenStream;
use quote::quote;
use std::ffi::CString;
use vtable_abi::{rtti::Rtti, tables::Group};

pub fn expand(model: &Model, rtti: &Rtti, groups: &[Group]) -> TokenStream {
    let runtime = &model.runtime;
    let own = model.own();
    let (name, abi) = (&own.name, model.abi());
    let cpp_type_name = (own.flags.is_extern && own.flags.is_named)
        .then(|| model.ancestry.hierarchy[model.id].name.type_name(model.target));
    let key = cpp_type_name.as_ref().map_or(own.id, hash) as u32;
    let cpp_type_name = cpp_type_name.and_then(|name| CString::new(name).ok());
    let cpp_type_name = cpp_type_name.map_or(quote!(None), |name| quote!(Some(#name)));
    let describe = |subobject: usize| {
        let ty = model.static_class_of(subobject);
        quote!(#runtime::BaseInfo::of::<#ty>(Self::RECORD, #subobject))
    };
    let bases: Vec<_> = model.object().bases(0).map(describe).collect();
    let virtual_bases = model.tables().virtual_bases.iter().map(|base| describe(base.subobject));
    let (shared, virtual_bases) = match model.has_virtual_bases() {
        true => (
            Some(
                quote!(const VIRTUAL_BASES: &'static [#runtime::BaseInfo] = &[#(#virtual_bases),*];),
            ),
            quote!(Self::VIRTUAL_BASES),
        ),
        false => (None, quote!(&[])),
    };
    let classes = number(model.ancestry.hierarchy.ids().len());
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
            const BASES: &'static [#runtime::BaseInfo] = &[#(#bases),*];
            #shared
            const INFO: #runtime::ClassInfo = #runtime::ClassInfo {
                name: #name,
                cpp_type_name: ::core::option::Option::#cpp_type_name,
                export: #export,
                abi: #abi,
                key: #key,
                bases: Self::BASES,
                virtual_bases: #virtual_bases,
                tables: &[#(#tables),*],
                casts: &#runtime::CastIndex::<[_; #runtime::buckets(#classes)]>::new(&raw const __class::INFO, #key, Self::BASES, #virtual_bases),
                partial: #partial,
            };
        }
    }
}
