//! The C++ names of the standard types, which Rust knows by aliases.

use super::{Namer, describe, spell, type_text};
use crate::{
    chain::carrier_of,
    tokens::{hash, last_segment, segment_arguments},
};
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::{GenericArgument, Generics, LitStr, Token, Type, parse::ParseStream};
use vtable_abi::names;

/// Reads `runtime` and then `Alias<T> = "name<_>";` for each, and gives them carriers.
pub fn name_aliases(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (runtime, mut items) = (input.parse::<TokenTree>()?, TokenStream::new());
    while !input.is_empty() {
        let (ident, generics): (Ident, Generics) = (input.parse()?, input.parse()?);
        let text = input.parse::<Token![=]>().and_then(|_| input.parse::<LitStr>())?;
        input.parse::<Token![;]>()?;
        let ty =
            names::Type::parse(&text.value()).map_err(|it| syn::Error::new(text.span(), it))?;
        let id = hash((ident.to_string(), text.value()));
        items.extend(carrier_of(&syn::parse_quote!(pub), &ident, id, &type_text(&ty)));
        if describe::is_wanted() {
            items.extend(describe::alias(
                &quote::quote!(#runtime::__private),
                &ident,
                &generics,
                id,
                &ty,
            ));
        }
    }
    Ok(items)
}

/// What a standard smart pointer points to.
pub fn pointee(ty: &Type, namer: &mut dyn Namer) -> Option<names::Type> {
    let last = last_segment(ty).filter(|it| it.ident == "UniquePtr" || it.ident == "SharedPtr");
    match segment_arguments(last).collect::<Vec<_>>()[..] {
        [GenericArgument::Type(pointee)] => Some(spell(pointee, namer).ty),
        _ => None,
    }
}
