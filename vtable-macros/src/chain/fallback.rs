//! Reports a missing link of the chain in our own words.
//!
//! A macro cannot ask whether another exists. But when rustc can expand nothing else, it skips the
//! attributes that it cannot find. So a fallback waits behind a gate: an attribute that the link
//! defines, and that discards it. A fallback that does run defines the missing names itself, which
//! keeps rustc from reporting them too.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// An item that continues at `stage` of [`resume`](super::resume).
pub fn deferred(
    runtime: &TokenStream,
    name: impl ToTokens,
    stage: &str,
    input: TokenStream,
) -> TokenStream {
    let stage = format_ident!("{stage}");
    quote! {
        #[derive(#runtime::__private::Configure)]
        #[resume(#stage #input)]
        #[allow(dead_code, non_camel_case_types)]
        enum #name {}
    }
}

/// Expands to `items` only if nothing closes the gate.
pub fn unless_closed(
    runtime: &TokenStream,
    gate: impl ToTokens,
    items: TokenStream,
) -> TokenStream {
    let item = deferred(runtime, &gate, "emit", quote!([#items]));
    quote!(#[#gate] #item)
}

pub fn close(runtime: &TokenStream, gate: impl ToTokens) -> TokenStream {
    quote!(#[allow(unused_imports)] use #runtime::__private::discard as #gate;)
}

/// Defines a macro that ignores calls from the chain. A glob lets several classes do so.
pub fn stand_in(runtime: &TokenStream, id: u64, name: &Ident) -> TokenStream {
    let module = format_ident!("__missing_{id:016x}");
    quote! {
        mod #module {
            #[allow(unused_imports)]
            pub(super) use #runtime::__private::expand as #name;
        }
        #[allow(unused_imports)]
        use #module::*;
    }
}
