//! Has rustc check that an override matches what it overrides.

use super::virtuals::Virtual;
use crate::{
    expand::{call::Call, tables::covariance::with_any_lifetime},
    parse::Signature,
    tokens::{bare_mut, is_punct, located},
};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;

/// A statement that compiles only if the constant `name` of `class` has the signature `ty`.
pub fn signature_check(
    runtime: &TokenStream,
    ty: &TokenStream,
    class: &TokenStream,
    name: &Ident,
) -> TokenStream {
    let runtime = located(runtime, name.span());
    quote_spanned!(name.span()=> let _: #runtime::Signature<#ty> = <#class>::#name.overridden();)
}

impl Virtual<'_> {
    /// What subclasses need to know of its signature, and the statements that check it.
    pub fn signature_items(&self) -> (TokenStream, TokenStream) {
        let (runtime, name, ty) =
            (&self.model.runtime, self.hidden_name("signature"), self.call.as_type());
        let mut checks = self.body_check().unwrap_or_default();
        for (base, inner) in self.model.resolved[self.index].invariant() {
            checks.extend(signature_check(
                runtime,
                &ty,
                &self.model.class_within(base, inner),
                &name,
            ));
        }
        let mut items = self.returns_function().unwrap_or_default();
        if !self.flags.repeats_signature {
            items.extend(
                quote!(pub const #name: #runtime::Signature<#ty> = #runtime::Signature::NEW;),
            );
        }
        (items, checks)
    }

    /// Slots and entry functions take the body on trust, and an attribute can remove a parameter or
    /// make it unsafe to call. A function pointer shows that none did.
    fn body_check(&self) -> Option<TokenStream> {
        let Signature { unsafety, parameters, .. } = self.signature;
        let has_attribute =
            |tokens: TokenStream| tokens.into_iter().next().is_some_and(|it| is_punct(&it, '#'));
        let is_doubtful = has_attribute(self.method.body.as_ref()?.stream())
            || self.attributes(false).any(|attribute| !attribute.path().is_ident("inline"))
            || parameters.iter().any(|parameter| has_attribute(parameter.pattern.clone()));
        is_doubtful.then(|| {
            let (abi, types) = (self.body_abi(), parameters.iter().map(|_| quote!(_)));
            let (body, span) = (self.call.body_name(&self.method.ident), self.method.ident.span());
            let unsafety = unsafety.map(|_| quote!(unsafe));
            located(quote!(let _: #unsafety #abi fn(_, #(#types),*) -> _ = Self::#body;), span)
        })
    }

    /// Has rustc infer what an overridden method's result points to, and check the rest.
    fn returns_function(&self) -> Option<TokenStream> {
        let (runtime, name) = (&self.model.runtime, self.hidden_name("returns"));
        let mut general = self.signature.clone();
        let mut borrow = None;
        let own = match general.output.as_mut().filter(|_| self.is_covariant()).map(bare_mut)? {
            Type::Ptr(pointer) => &mut pointer.elem,
            Type::Reference(reference) => {
                let written = reference.lifetime.clone().filter(|it| it.ident != "_");
                borrow = written.or_else(|| self.signature.receiver.as_ref()?.lifetime.clone());
                &mut reference.elem
            }
            _ => return None,
        };
        let own = std::mem::replace(own, syn::parse_quote!(__Inherited));
        let borrow = borrow.filter(|it| !self.signature.lifetimes.contains(it)).into_iter();
        let own = with_any_lifetime(&own, self.signature);
        let general = Call::new(self.model, &general, self.flags).as_type();
        let check = self.call.result_check(&self.hidden_name("result"));
        Some(quote! {
            #check
            pub const fn #name<'__any, __Inherited, __Signature>(_: #runtime::Signature<__Signature>, _: &'__any &'static ()) -> #runtime::Returns<#own, __Inherited>
            where (#general): #runtime::SameSignature<__Signature>, #(__Inherited: #borrow)*
            { #runtime::Returns::NEW }
        })
    }
}
