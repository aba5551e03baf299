//! Pieces that several generated functions share.

use crate::{
    model::Model,
    parse::{Receiver, Signature},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// The address of a C++ function, as a `*const ()`.
pub fn symbol_address(symbol: impl ToTokens) -> TokenStream {
    quote!({
        #[allow(clashing_extern_declarations)]
        unsafe extern "C-unwind" { #[link_name = #symbol] fn function(); }
        function as *const ()
    })
}

/// The signature as callers see it, with plain parameter names, for a function that passes them on.
pub fn forwarding_head(model: &Model, name: &Ident, signature: &Signature) -> TokenStream {
    let public = &model.public;
    let parameters = signature.parameters.iter().map(|parameter| {
        let (name, ty) = (&parameter.name, &parameter.ty);
        match parameter.class() {
            Some(class) => quote!(#name: impl #public::Ctor<#class>),
            None => quote!(#name: #ty),
        }
    });
    let rest = signature.variadic.map(|_| Signature::rest());
    let rest = rest.map(|name| quote!(#name: impl #public::VarArgs));
    head(name, signature, quote!(), parameters.chain(rest))
}

pub fn head(
    name: &Ident,
    signature: &Signature,
    abi: TokenStream,
    parameters: impl Iterator<Item = TokenStream>,
) -> TokenStream {
    let Signature { unsafety, lifetimes, output, .. } = signature;
    let receiver = signature.receiver.iter().map(|Receiver { lifetime, self_token, is_raw }| {
        if *is_raw { quote!(#self_token: *mut Self) } else { quote!(&#lifetime #self_token) }
    });
    let generics = (!lifetimes.is_empty()).then(|| quote!(<#(#lifetimes),*>));
    // An `impl` from this crate follows its edition, and so may borrow from every parameter.
    let output = output.iter().map(|ty| match signature.built_class() {
        Some((ctor, class)) if signature.has_objects() => quote!(impl #ctor<#class>),
        _ => ty.to_token_stream(),
    });
    quote!(#unsafety #abi fn #name #generics (#(#receiver,)* #(#parameters),*) #(-> #output)*)
}

/// What silences lints about code that the user did not write.
pub fn generated() -> TokenStream {
    quote!(#[allow(dead_code, clippy::multiple_unsafe_ops_per_block, clippy::undocumented_unsafe_blocks, clippy::not_unsafe_ptr_arg_deref)])
}
