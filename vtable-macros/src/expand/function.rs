//! Pieces that several generated functions share.

use crate::parse::{Receiver, Signature};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// The address of a C++ function, as a `*const ()`.
pub fn symbol_address(symbol: impl quote::ToTokens) -> TokenStream {
    quote!({
        #[allow(clashing_extern_declarations)]
        unsafe extern "C-unwind" { #[link_name = #symbol] fn function(); }
        function as *const ()
    })
}

/// The signature with plain parameter names, for a function that passes them on.
pub fn forwarding_head(name: &Ident, signature: &Signature) -> TokenStream {
    let parameters = signature
        .parameters
        .iter()
        .map(|parameter| (&parameter.name, &parameter.ty))
        .map(|(name, ty)| quote!(#name: #ty));
    head(name, signature, quote!(), parameters)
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
    let output = output.iter();
    quote!(#unsafety #abi fn #name #generics (#(#receiver,)* #(#parameters),*) #(-> #output)*)
}

/// What silences lints about code that the user did not write.
pub fn generated() -> TokenStream {
    quote!(#[allow(dead_code, clippy::multiple_unsafe_ops_per_block, clippy::undocumented_unsafe_blocks, clippy::not_unsafe_ptr_arg_deref)])
}
