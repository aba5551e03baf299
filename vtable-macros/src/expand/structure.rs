//! The struct: a handle for each base, the head, the fields and the tail.

use super::number;
use crate::parse::{Member, Struct};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

pub fn structure(class: &Struct, public: &TokenStream) -> TokenStream {
    let Struct { attrs, vis, ident, generics, .. } = class;
    let bounds = &generics.where_clause;
    let bases = class.bases.iter().enumerate().map(|(index, Member { attrs, vis, ident, ty })| {
        let index = number(index);
        quote!(#(#attrs)* #vis #ident: #public::Base<#ty, Self, #index>)
    });
    let fields = class
        .fields
        .iter()
        .map(|Member { attrs, vis, ident, ty }| quote!(#(#attrs)* #vis #ident: #ty));
    // With one span for all three, a missing `#[methods]` is reported once, at the class's name.
    let [head, tail, align] = [quote!(Head), quote!(Tail), quote!(Align)].map(|part| {
        let (runtime, part) =
            (located(quote!(#public::__private), ident.span()), located(part, ident.span()));
        quote_spanned!(ident.span()=> #runtime::Opaque<<Self as #runtime::Storage>::#part>)
    });
    let min_align = (class.min_align > 1).then(|| number(class.min_align)).into_iter();
    quote! {
        #(#attrs)*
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
    }
}

/// The tokens, reported at `span`. `$crate` keeps its own span, which is what gives it meaning.
fn located(tokens: TokenStream, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        if !crate::tokens::is_ident(&token, "$crate") {
            token.set_span(span);
        }
        token
    };
    tokens.into_iter().map(locate).collect()
}
