//! `#[derive(CppType)]`.

use crate::{
    chain::unique_id,
    errors::Errors,
    parse::{ClassOptions, Mode},
    tokens::{is_extern_function, is_marker, is_primitive},
};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Attribute, Data, DeriveInput, Fields, Type, spanned::Spanned};

const ENUM_TYPES: [&str; 11] =
    ["C", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// The tokens inside every `#[name(…)]`, with commas between.
fn arguments(attrs: &[Attribute], name: &str) -> TokenStream {
    let lists = attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident(name))
        .filter_map(|attribute| attribute.meta.require_list().ok());
    let lists = lists.map(|list| &list.tokens);
    quote!(#(#lists),*)
}

pub fn derive(item: TokenStream) -> syn::Result<TokenStream> {
    let DeriveInput { attrs, vis, ident, generics, data } = syn::parse2(item.clone())?;
    let mut errors = Errors::default();
    let options = arguments(&attrs, "cpp");
    let public = ClassOptions::parse_pod(options.clone(), &mut errors).runtime;
    let runtime = quote!(#public::__private);
    let repr: Vec<Ident> = (arguments(&attrs, "repr").into_iter())
        .filter_map(|token| match token {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        })
        .collect();
    let has_repr = |name: &str| repr.iter().any(|ident| ident == name);

    let fields: Vec<&Type> = match &data {
        Data::Struct(data) => {
            data.fields.iter().map(|field| &field.ty).filter(|ty| !is_marker(ty)).collect()
        }
        Data::Union(data) => data.fields.named.iter().map(|field| &field.ty).collect(),
        Data::Enum(data) => {
            if let Some(variant) = data.variants.iter().find(|variant| !variant.fields.is_empty()) {
                errors.on(&variant.fields, "a C++ enum holds no data; remove these fields, or declare a struct with a union");
            } else if !ENUM_TYPES.into_iter().any(has_repr) {
                errors.on(
                    &ident,
                    "add `#[repr(C)]`, or the enum's underlying type as in `#[repr(u8)]`",
                );
            }
            Vec::new()
        }
    };
    let is_enum = matches!(data, Data::Enum(_));
    let wrapped = fields.first().filter(|_| has_repr("transparent"));
    if !is_enum && !has_repr("C") && wrapped.is_none() {
        errors.on(&ident, "add `#[repr(C)]`, so that the fields lie where C++ puts them");
    }
    let is_empty = !is_enum && fields.is_empty();
    if let Some(align) = repr.iter().find(|ident| *ident == "align").filter(|_| is_empty || is_enum)
    {
        errors.on(align, "C++ would pass an over-aligned empty struct or enum differently; use a struct with a byte array of its size");
    }

    let (impl_generics, type_generics, _) = generics.split_for_impl();
    let mut bounds =
        generics.where_clause.clone().map(|clause| clause.predicates).unwrap_or_default();
    bounds.extend(
        generics
            .type_params()
            .map(|parameter| -> syn::WherePredicate {
                let name = &parameter.ident;
                syn::parse_quote!(#name: #public::CppField)
            })
            .filter(|_| !is_empty && wrapped.is_none()),
    );
    let is_record = match wrapped {
        Some(inner) if is_extern_function(inner) => quote!(false),
        Some(inner) => quote!(<#inner as #public::CppType>::IS_RECORD),
        None => quote!(!#is_enum),
    };
    let passed = if is_empty { quote!(#runtime::EmptyRecord) } else { quote!(Self) };
    let checks = fields
        .iter()
        .filter(|ty| !is_primitive(ty) && !is_extern_function(ty))
        .map(|ty| quote_spanned!(ty.span()=> let _: #runtime::MustBeCppField<#ty>;));
    let field_impl = (!is_empty).then(|| quote!(unsafe impl #impl_generics #public::CppField for #ident #type_generics where #bounds {}));
    let no_drop = quote_spanned!(ident.span()=> ::core::assert!(
        !::core::mem::needs_drop::<Self>(),
        "C++ passes a type with a destructor differently; remove `impl Drop` or `derive(CppType)`"
    ));
    let check_now = generics
        .params
        .is_empty()
        .then(|| quote!(const _: bool = <#ident as #public::CppType>::IS_RECORD;));

    let base = match &data {
        Data::Struct(data)
            if errors.is_empty()
                && generics.params.is_empty()
                && !matches!(data.fields, Fields::Unnamed(_))
                && has_repr("C")
                && !has_repr("packed") =>
        {
            let (mode, id, repr) = (Mode::Pod, unique_id(&item), arguments(&attrs, "repr"));
            let (names, types): (Vec<_>, Vec<_>) =
                data.fields.iter().map(|field| (&field.ident, &field.ty)).unzip();
            quote!(#runtime::with_target! { [] #mode #id (#options) { #[repr(#repr)] #vis struct #ident { #(#names: #types),* } } impl #ident {} })
        }
        _ => TokenStream::new(),
    };
    Ok(quote! {
        #errors
        unsafe impl #impl_generics #public::CppType for #ident #type_generics where #bounds {
            const IS_RECORD: bool = {
                #(#checks)*
                #no_drop;
                #is_record
            };
            type Passed = #passed;
        }
        #field_impl
        #check_now
        #base
    })
}
