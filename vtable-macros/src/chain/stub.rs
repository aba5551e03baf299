//! What stands in for a class that cannot be expanded, so that its uses report nothing more.

use crate::{
    errors::Errors,
    parse::{Impl, Method},
};
use proc_macro2::TokenStream;
use quote::quote;

/// A `#[methods]` block as plain functions. With an `error`, its type also passes for a class.
pub fn block(error: TokenStream, item: TokenStream) -> TokenStream {
    let Some(block) = Impl::parse(item, &mut Errors::default()) else { return error };
    let Impl { attrs, generics, self_type, methods, other_items, .. } = &block;
    let functions = methods.iter().map(|method| {
        let Method { vis, head, body, .. } = method;
        let body = match body {
            Some(body) if error.is_empty() && !method.is_broken => quote!(#body),
            _ => quote!({ #error ::core::unreachable!() }),
        };
        quote!(#[allow(dead_code, unreachable_code, unused_variables)] #vis #(#head)* #body)
    });
    let mut with_field = generics.clone();
    with_field.params.push(syn::parse_quote!(const __FIELD: usize));
    let ((generics, _, bounds), (with_field, ..)) =
        (generics.split_for_impl(), with_field.split_for_impl());
    let rest = quote!(for #self_type #bounds);
    let traits = (!error.is_empty()).then(|| {
        quote! {
            #error
            const _: () = {
                use ::vtable_rt::{self as public, __private as runtime};
                unsafe impl #generics runtime::Storage #rest {
                    type Head = ();
                    type Tail = ();
                    type Align = ();
                    type Complete = Self;
                    type State = ();
                    type Key = ();
                    const RECORD: &'static runtime::Record<'static> = #error;
                }
                unsafe impl #with_field runtime::Gap<__FIELD> #rest {
                    type Bytes = ();
                }
                unsafe impl #generics public::Class #rest {
                    type IsPolymorphic = runtime::Yes;
                    type HasVirtualDestructor = runtime::Yes;
                    type IsConcrete = runtime::Yes;
                    type IsCastTarget = runtime::No;
                    const MEMBERS: &'static [&'static str] = #error;
                    const INFO: &'static runtime::ClassInfo = #error;
                }
            };
        }
    });
    quote!(#(#attrs)* impl #generics #self_type #bounds { #other_items #(#functions)* } #traits)
}
