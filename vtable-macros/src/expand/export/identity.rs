//! How casts recognise an exported class inside a subclass that C++ defines.

use crate::{
    expand::{assembly, function::symbol_address},
    model::Model,
};
use proc_macro2::TokenStream;
use quote::quote;
use std::ffi::CString;
use vtable_abi::{
    Os,
    names::{Identity, Special},
    rtti::Rtti,
};

/// The value of `ClassInfo::export`.
pub fn identity(model: &Model) -> TokenStream {
    if !model.own().flags.is_exported {
        return quote!(::core::option::Option::None);
    }
    let fields = if model.target.os == Os::Windows { windows(model) } else { unix(model) };
    let runtime = &model.runtime;
    quote!(::core::option::Option::Some(&#runtime::Export { #fields }))
}

fn windows(model: &Model) -> TokenStream {
    let name = &model.ancestry.hierarchy[model.id].name;
    let type_name = CString::new(name.type_name(model.target)).unwrap_or_default();
    let access = model.destructor().map(|(method, _)| method.options.access).unwrap_or_default();
    let special = Special::Destructor { is_virtual: model.has_virtual_destructor() };
    let destructor = symbol_address(name.symbol(special, access, model.target));
    quote!(type_name: #type_name, destructor: #destructor)
}

fn unix(model: &Model) -> TokenStream {
    let private = assembly::label(model, model.id);
    let name = &model.ancestry.hierarchy[model.id].name;
    let Identity { type_info, owner } = Identity::new(name, &private, model.target);
    let [private, shared, owner_address] = [&private, &type_info, &owner.label].map(|symbol| {
        quote!({ unsafe extern "C" { #[link_name = #symbol] static RTTI: u8; } &raw const RTTI })
    });
    let owner = assembly::expand(model, &Rtti { records: vec![owner], ..Rtti::default() }, &[]);
    let export = super::linkage::pattern(&type_info.replacen("_ZTI", "_ZT[I]", 1));
    quote! {
        private: #private,
        shared: { mod shared { #owner #export } #shared },
        owner: (#owner_address).cast(),
    }
}
