//! How casts recognise an exported class inside a subclass that C++ defines.

use super::lifetime::destructor_member;
use crate::{
    expand::{call::function::symbol_address, tables::assembly},
    model::Model,
};
use proc_macro2::TokenStream;
use quote::quote;
use std::ffi::CString;
use vtable_abi::{
    ClassId, Os,
    names::{Identity, MemberName, Variant},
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

fn type_name(model: &Model, class: ClassId) -> CString {
    CString::new(model.ancestry.hierarchy[class].name.type_name(model.target)).unwrap_or_default()
}

fn windows(model: &Model) -> TokenStream {
    let (runtime, own) = (&model.runtime, type_name(model, model.id));
    let destructor = destructor_member(model, MemberName::Destructor(Variant::Base));
    let destructor = symbol_address(model.member_symbol(destructor));
    let exported =
        model.ancestry.hierarchy.ids().filter(|&it| model.ancestry[it].flags.is_exported);
    let names = exported.map(|class| type_name(model, class));
    // A DLL keeps what it exports.
    let symbol = format!("__vtable_lineage_{:016x}", model.own().id);
    quote! {
        type_name: {
            #[unsafe(export_name = #symbol)]
            #[unsafe(link_section = ".rdata$vtable.export.m")]
            static LINEAGE: &#runtime::Lineage = &#runtime::Lineage { destructor: #destructor, type_names: &[#(#names),*] };
            #own
        }
    }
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
