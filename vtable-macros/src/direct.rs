//! `direct!`.

use crate::tokens::{as_group, keep_grouping, name_of, unwrapped};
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
