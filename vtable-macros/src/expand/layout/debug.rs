//! `#[derive(Debug)]`, without the hidden fields that the built-in derive would print.

use crate::{
    parse::Struct,
    tokens::{display, name_of},
};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{WherePredicate, parse_quote};

pub fn expand(class: &Struct) -> Option<TokenStream> {
    let derive = class.derived_debug.as_ref()?;
    let parameters = || class.generics.type_params().map(|parameter| &parameter.ident);
    // As the built-in derive does, ask it of each parameter and of its associated types.
    let projections = class.fields.iter().map(|field| &field.ty).filter(|ty| {
        let spelling = display(ty);
        let words = || spelling.split(|c: char| !c.is_alphanumeric() && !"_:#".contains(c));
        parameters().any(|name| words().any(|word| word.starts_with(&format!("{name}::"))))
    });
    let bounded = parameters().map(|name| quote!(#name)).chain(projections.map(|ty| quote!(#ty)));
    let mut generics = class.generics.clone();
    let predicates = bounded.map(|ty| -> WherePredicate { parse_quote!(#ty: ::core::fmt::Debug) });
    generics.make_where_clause().predicates.extend(predicates);

    let (ident, name, (generics, arguments, bounds)) =
        (&class.ident, class.name(), generics.split_for_impl());
    let fields = class.members().map(|member| {
        let (ident, name) = (&member.ident, name_of(&member.ident));
        quote!(.field(#name, &self.#ident))
    });
    Some(quote! {
        // The user may have imported it for the derive alone.
        #[allow(unused_imports)]
        use #derive as _;
        #[automatically_derived]
        #[allow(deprecated)]
        impl #generics ::core::fmt::Debug for #ident #arguments #bounds {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.debug_struct(#name) #(#fields)* .finish()
            }
        }
    })
}
