//! The struct: a handle for each base, the head, the fields and the tail.

use super::debug;
use crate::{
    expand::{docs, number},
    parse::{Member, Struct},
    tokens::located,
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

/// `promise` is the `unsafe` of `unsafe(extern)`.
pub fn structure(class: &Struct, public: &TokenStream, promise: Option<Span>) -> TokenStream {
    let Struct { attrs, vis, ident, generics, .. } = class;
    let bounds = &generics.where_clause;
    let bases =
        class.bases.iter().enumerate().map(|(index, Member { attrs, vis, ident, ty, .. })| {
            let index = number(index);
            quote!(#(#attrs)* #vis #ident: #public::Base<#ty, Self, #index>)
        });
    let runtime = located(quote!(#public::__private), ident.span());
    let mut gaps = class.after_gaps().peekable();
    let fields = class.fields.iter().map(|Member { attrs, vis, ident, ty, .. }| {
        let gap = gaps.next_if(|(_, field)| field.ident == *ident).map(|(index, _)| {
            let name = format_ident!("__gap{index}");
            quote!(#[doc(hidden)] pub #name: #runtime::Opaque<<Self as #runtime::Gap<#index>>::Bytes>,)
        });
        quote!(#gap #(#attrs)* #vis #ident: #ty)
    });
    let [head, tail, align] = ["Head", "Tail", "Align"].map(|part| {
        let part = Ident::new(part, ident.span());
        quote_spanned!(ident.span()=> #runtime::Opaque<<Self as #runtime::Storage>::#part>)
    });
    // The `unsafe_code` lint looks for the user's own token, and takes its level from the struct.
    let align = match promise.map(|span| quote_spanned!(span=> unsafe extern "C" {})) {
        Some(item) => quote!(#runtime::Promised<#align, { #item true }>),
        None => align,
    };
    let min_align = (class.min_align > 1).then(|| number(class.min_align)).into_iter();
    let (docs, debug) = (docs::bases(class), debug::expand(class));
    quote! {
        #(#attrs)*
        #docs
        #[repr(C #(, align(#min_align))*)]
        #[allow(clippy::manual_non_exhaustive, clippy::pub_underscore_fields)]
        #vis struct #ident #generics #bounds {
            #(#bases,)*
            #[doc(hidden)]
            pub __head: #head,
            #(#fields,)*
            #[doc(hidden)]
            pub __tail: #tail,
            #[doc(hidden)]
            pub __align: #align,
        }
        #debug
    }
}
