//! The receiving end of a call: a function that C++ can put in a slot or link to.

use super::{Call, Detour, Return};
use crate::{
    parse::{Parameter, by_value},
    tokens::local,
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use vtable_abi::passing::ObjectResult;

impl Call<'_> {
    /// What a Rust body is given for a parameter of an entry function.
    pub(super) fn received(&self, Parameter { name, ty, .. }: &Parameter) -> TokenStream {
        match by_value(ty) {
            Some(_) => self.received_object(name),
            None => self.to_declared(ty, name.to_token_stream()),
        }
    }

    /// Defines a function for C++. A member goes to `Self` by the `Thunk` type `step`, or by its
    /// first type parameter; then it calls `body`.
    pub fn entry(
        &self,
        name: &Ident,
        body: &Ident,
        step: Option<&TokenStream>,
        guard: Option<TokenStream>,
        returns: Return,
    ) -> TokenStream {
        let (abi, [this, out, result, guard_name]) =
            (self.abi(), ["this", "out", "result", "guard"].map(local));
        let (lifetimes, this_type, output) = self.with_erased_receiver();
        let parameters = self.signature.parameters.iter().map(|parameter| {
            if let Some(class) = parameter.class() {
                return self.object_parameter(&parameter.name, class);
            }
            let (name, ty) =
                (&parameter.name, self.passed(&parameter.ty, parameter.ty.to_token_stream()));
            quote!(#name: #ty)
        });
        let arguments = self.signature.parameters.iter().map(|parameter| self.received(parameter));
        let owner = if self.flags.is_raw { quote!(owner_raw) } else { quote!(owner) };
        let [own_step, conversion] = ["__Step", "__Conversion"].map(|name| format_ident!("{name}"));
        let generics = [
            step.is_none().then_some(&own_step),
            (returns == Return::Converted).then_some(&conversion),
        ];
        let generics: Vec<_> = generics.into_iter().flatten().cloned().collect();
        let step = step.cloned().unwrap_or_else(|| own_step.into_token_stream());
        let (this_parameter, object) = (self.is_member)
            .then(|| (quote!(#this: #this_type), quote!(#this.#owner::<Self, #step>(),)))
            .unzip();
        let object = self.detour.as_ref().map(|detour| detour.receiver.clone()).or(object);
        let mut value = self.around_body(quote!(Self::#body(#object #(#arguments),*)));
        let prologue = self.detour.as_ref().map(|Detour { prologue, epilogue, .. }| {
            value = quote!({ let #result = #value; #epilogue #result });
            prologue
        });
        if let Some(guard) = guard {
            value = quote!({ let #guard_name = #guard; let #result = #value; ::core::mem::forget(#guard_name); #result });
        }
        let mut output = output.map(|spelled| match self.output {
            Some(ty) => {
                value = self.to_passed(ty, value.clone());
                self.passed(ty, spelled)
            }
            None => spelled,
        });
        let (runtime, mut leading_out, mut trailing_out) = (&self.model.runtime, None, None);
        if returns == Return::Converted {
            value = quote!(#runtime::Pointer::convert::<#conversion>(#value));
            output = Some(quote!(*const u8));
        } else if self.object_result() == Some(ObjectResult::X8) {
            trailing_out = Some(quote!(#out: #runtime::shims::Carried));
            value = quote!({ let #out = #out.address::<#output>(); #value });
            output = None;
        } else if self.object_result().is_some() || returns == Return::Pointer {
            output = output.map(|ty| quote!(*mut #ty));
            leading_out = Some(quote!(#out: #output));
            let fill = if self.output.is_some() { quote!(#out.write(#value)) } else { value };
            value = quote!({ #fill; #out });
        }
        let parameters =
            self.leading(this_parameter, leading_out).chain(parameters).chain(trailing_out);
        let output = output.into_iter();
        // A template's checks run only in functions that are used, and Rust may never call this one.
        let checks = self.model.class.is_template().then(|| {
            self.argument_checks()
                .into_iter()
                .chain([self.object_checks()])
                .collect::<TokenStream>()
        });
        let inner = self.has_shimmed_result().then(|| format_ident!("{name}_inner"));
        let shim = inner.as_ref().map(|inner| self.result_shim(name, inner, &generics));
        let name = inner.as_ref().unwrap_or(name);
        // `&self` would imply this, and a result that borrows from the object needs it.
        let bound = self.model.own().flags.is_generic.then(|| {
            let borrow = self.receiver_lifetime();
            quote!(where Self: #borrow)
        });
        quote! {
            unsafe #abi fn #name<#lifetimes #(#generics: #runtime::Thunk),*>(#(#parameters),*) #(-> #output)* #bound {
                #checks
                unsafe { #prologue #value }
            }
            #shim
        }
    }
}
