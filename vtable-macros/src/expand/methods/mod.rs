//! The user's `impl` block.

pub mod fillers;
pub mod signatures;
pub mod special;
pub mod virtuals;

use super::{
    call::{
        Call,
        function::{forwarding_head, generated},
    },
    lifecycle, partial,
    tables::forward,
};
use crate::{
    model::{MethodFlags, Model},
    parse::{Kind, Method, Signature},
};
use proc_macro2::TokenStream;
use quote::quote;
use virtuals::Virtual;

pub fn expand(model: &Model) -> TokenStream {
    let [mut visible, mut hidden, mut checks] = std::array::from_fn(|_| TokenStream::new());
    for (index, method) in model.block.methods.iter().enumerate() {
        let Method { attrs, vis, head, .. } = method;
        match (&method.signature, &method.body) {
            _ if method.is_destructor() => {
                visible.extend(lifecycle::destructor_body(model, method))
            }
            (Some(signature), _) if method.kind != Kind::Plain => {
                let virtual_method = Virtual::new(model, index, signature);
                visible.extend([virtual_method.dispatcher(), virtual_method.body()]);
                let (items, statements) = virtual_method.signature_items();
                hidden.extend(items);
                checks.extend(statements);
            }
            (Some(signature), None) => visible.extend(linked(
                model,
                method,
                signature,
                model.resolved[index].summary.flags,
            )),
            (_, body) => {
                let allow =
                    (method.ident == "new").then(|| quote!(#[allow(clippy::new_ret_no_self)]));
                visible.extend(quote!(#(#attrs)* #allow #vis #(#head)* #body));
            }
        }
    }
    hidden.extend((!checks.is_empty()).then(|| quote!(fn __check_signatures() { #checks })));
    hidden.extend([fillers::slot_functions(model), partial::hidden_overrides(model)]);
    let (attrs, other_items, header) =
        (&model.block.attrs, &model.block.other_items, model.impl_for_block(quote!()));
    let hidden = (!hidden.is_empty()).then(|| {
        quote! {
            #[doc(hidden)]
            #[allow(dead_code, deprecated, improper_ctypes_definitions, non_snake_case, non_upper_case_globals, private_bounds, private_interfaces, unused_parens)]
            #[allow(unreachable_code, unreachable_pub, clippy::all, clippy::pedantic, clippy::restriction)]
            #header { #hidden }
        }
    });
    quote!(#(#attrs)* #header { #other_items #visible } #hidden)
}

/// A non-virtual function whose body is in C++.
fn linked(
    model: &Model,
    method: &Method,
    signature: &Signature,
    flags: MethodFlags,
) -> TokenStream {
    let Method { attrs, vis, ident, .. } = method;
    let call = Call::new(model, signature, flags);
    let (head, checks, generated) =
        (forwarding_head(model, ident, signature), call.type_checks(), generated());
    let function = model.linked_address(method).unwrap_or_default();
    let body = if signature.is_constructor() {
        special::constructor(model, method, signature, flags)
    } else if method.options.data.is_some() {
        let address = match &method.link_name {
            Some(symbol) => forward::data_address(model, &symbol.value()),
            None => quote!(#function.cast_mut()),
        };
        quote!(unsafe { #[allow(clippy::all, clippy::pedantic)] ::core::mem::transmute::<*mut (), _>(#address) })
    } else {
        let this = signature
            .receiver
            .as_ref()
            .map(|receiver| &receiver.self_token)
            .map(|this| quote!(#this));
        let invocation = call.invoke(&function, this);
        quote!(unsafe { #invocation })
    };
    quote!(#(#attrs)* #[inline] #generated #[allow(clippy::new_ret_no_self)] #vis #head { #checks #body })
}
