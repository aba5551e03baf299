//! `direct!` and `original!`.

use crate::tokens::{as_group, is_punct, keep_grouping, name_of, unwrapped};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

/// The name under which a virtual method's body can be called.
pub fn body_name(method: &Ident) -> Ident {
    format_ident!("__direct_{}", name_of(method), span = method.span())
}

pub fn expand(call: TokenStream) -> syn::Result<TokenStream> {
    let mut tokens = unwrapped(call.clone());
    match &mut tokens[..] {
        [_, .., TokenTree::Ident(method), arguments]
            if as_group(arguments, Delimiter::Parenthesis).is_some() && method != "drop" =>
        {
            *method = body_name(method);
            let arguments = tokens.pop();
            let callee = keep_grouping(tokens.into_iter().collect());
            Ok(quote!(#callee #arguments))
        }
        _ => Err(syn::Error::new_spanned(
            call,
            "`direct!` takes one call of a virtual method other than `drop`, as in `direct!(self.base.draw())`",
        )),
    }
}

/// The name under which a shadow calls what its override replaced.
pub fn original_name(method: &Ident) -> Ident {
    format_ident!("__original_{}", name_of(method), span = method.span())
}

pub fn expand_original(call: TokenStream) -> syn::Result<TokenStream> {
    if let [object @ .., separator, TokenTree::Ident(method), list] = &unwrapped(call.clone())[..]
        && let Some(list) = as_group(list, Delimiter::Parenthesis)
        && !object.is_empty()
    {
        // In `Class::method(this)` the object is among the arguments.
        let object = is_punct(separator, '.').then(|| quote!(&#(#object)*,));
        let (function, arguments) = (original_name(method), list.stream());
        return Ok(quote!(Self::#function(#object #arguments)));
    }
    let message = "`original!` takes one call of a method that this shadow overrides, as in `original!(widget.draw())`";
    Err(syn::Error::new_spanned(call, message))
}
