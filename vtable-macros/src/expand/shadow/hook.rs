//! One override of a shadow: its body, the function for each slot, and the call of the original.

use super::sites::{Shadowed, Target};
use crate::{
    direct::original_name,
    expand::{
        call::{
            Call, Detour, RawCall, Return,
            function::{forwarding_head, head},
        },
        methods::{signatures::signature_check, virtuals::hidden_name},
    },
    model::Model,
    parse::{Method, Parameter, Receiver, Signature},
    tokens::{bare, local, name_elided},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Lifetime, Type};
use vtable_abi::passing::ObjectResult;

pub struct Hook<'a> {
    shadowed: &'a Shadowed<'a>,
    method: &'a Method,
    target: Target,
    /// As the class declares it.
    declared: Signature,
    /// As the user wrote it, but with a result that borrows from the object and not the state.
    written: Signature,
}

impl<'a> Hook<'a> {
    pub fn new(
        shadowed: &'a Shadowed<'a>,
        method: &'a Method,
        signature: &Signature,
    ) -> Result<Self, String> {
        if method.is_destructor() {
            return Err("a shadow cannot override the destructor; implement `Drop` for its state, and use `Shadow::keep`".into());
        }
        let target = shadowed.method(&method.name())?;
        let (class, flags) = (&shadowed.model.own().rust_name, target.flags);
        let object = signature.parameters.first().filter(|_| !signature.has_raw_receiver());
        let lifetime = match (object.map(|it| bare(&it.ty)), flags.is_raw) {
            (Some(Type::Reference(it)), false) if it.mutability.is_none() => it.lifetime.clone(),
            (Some(Type::Ptr(_)), true) => None,
            (_, is_raw) => {
                let pointer = if is_raw { "*mut " } else { "&" };
                return Err(format!(
                    "an override takes the state and then the object; start its parameters with `&self, object: {pointer}{class}`"
                ));
            }
        };
        if flags.is_unsafe != signature.unsafety.is_some() {
            let (state, fix) = if flags.is_unsafe { ("", "add") } else { ("not ", "remove") };
            let name = method.name();
            return Err(format!("`{class}::{name}` is {state}an `unsafe fn`; {fix} `unsafe` here"));
        }
        if method.body.is_none() {
            return Err(format!("`{}` has no body; add one", method.name()));
        }

        let lifetime = lifetime.filter(|lifetime| lifetime.ident != "_");
        let (mut declared, mut written) = (signature.clone(), signature.clone());
        let borrow = lifetime.clone().unwrap_or_else(|| {
            let fresh = Lifetime::new("'__object", method.ident.span());
            written.lifetimes.push(fresh.clone());
            fresh
        });
        let named = |ty: &Type| Type::Verbatim(name_elided(ty.to_token_stream(), &borrow));
        if written.result_class().is_none() {
            written.output = written.output.as_ref().map(named);
        }
        written.parameters[0].ty = named(&written.parameters[0].ty);
        let self_token = declared.parameters.remove(0).name;
        declared.receiver = Some(Receiver { lifetime, self_token, is_raw: flags.is_raw });
        Ok(Self { shadowed, method, target, declared, written })
    }

    fn call(&self) -> Call<'_> {
        Call::new(self.shadowed.model, &self.declared, self.target.flags)
    }

    pub fn body(&self) -> TokenStream {
        let Method { attrs, vis, ident, body, .. } = self.method;
        let parameters = self.written.parameters.iter();
        let parameters = parameters.map(|Parameter { pattern, ty, .. }| quote!(#pattern: #ty));
        // rustc's advice on lifetimes points to the `&`, so it has to lie in the user's code.
        let mut signature = self.written.clone();
        let state = signature.receiver.take().map(|Receiver { lifetime, self_token, .. }| {
            quote_spanned!(self_token.span()=> &#lifetime #self_token)
        });
        let head = head(ident, &signature, quote!(), state.into_iter().chain(parameters));
        quote! {
            #(#attrs)*
            #[allow(clippy::needless_lifetimes, clippy::elidable_lifetime_names, clippy::extra_unused_lifetimes, clippy::unused_self)]
            #vis #head #body
        }
    }

    /// Adds its `Site` expressions to `sites`, and returns the items that they need.
    pub fn items(&self, sites: &mut Vec<TokenStream>) -> TokenStream {
        let (mut items, call, name) = (self.signature_check(), self.call(), self.method.name());
        for &site in &self.target.sites {
            let mut entry = |role: &str, returns| {
                let entry = format_ident!("__{role}{}_{name}", sites.len());
                items.extend(self.entry(&entry, sites.len(), returns));
                quote!(Self::#entry as *const ())
            };
            let mut function = entry("entry", Return::Value);
            if let Some(is_record) = call.possibly_indirect().map(|ty| call.is_record(ty)) {
                let by_pointer = entry("entryout", Return::Pointer);
                function = quote!(if #is_record { #by_pointer } else { #function });
            }
            sites.push(self.shadowed.describe(site, &name, &function));
        }
        items.extend(self.original(sites.len() - 1));
        items
    }

    fn signature_check(&self) -> TokenStream {
        let mut name = hidden_name("signature", &self.method.name());
        name.set_span(self.method.ident.span());
        let (class, ty) = (self.shadowed.class_of(self.target.declarer), self.call().as_type());
        let check = signature_check(&self.shadowed.model.runtime, &ty, &class, &name);
        quote!(fn #name() { #check })
    }

    fn entry(&self, name: &Ident, site: usize, returns: Return) -> TokenStream {
        let (model, flags) = (self.shadowed.model, self.target.flags);
        let (runtime, [this, entered, next]) =
            (&model.runtime, ["this", "entered", "next"].map(local));
        let pass_on = self.pass_on(next.to_token_stream(), returns);
        let borrow = (!flags.is_raw).then(|| quote!(&*));
        let mut call = self.call();
        call.detour = Some(Detour {
            prologue: quote! {
                let #entered = match #runtime::enter::<Self, #site>(#this) {
                    ::core::result::Result::Ok(#entered) => #entered,
                    ::core::result::Result::Err(#next) => return #pass_on,
                };
            },
            receiver: quote!(#entered.state(), #borrow #entered.object,),
            epilogue: quote!(::core::mem::drop(#entered);),
        });
        let (class, method) = (&model.own().name, self.method.name());
        let guard = flags.is_from_cpp.then(|| quote!(#runtime::PanicGuard(#class, #method)));
        call.entry(name, &self.method.ident, Some(&quote!(#runtime::Shift<0>)), guard, returns)
    }

    /// Calls `function` with an entry function's own arguments, and yields its result.
    fn pass_on(&self, function: TokenStream, returns: Return) -> TokenStream {
        let (call, [this, out]) = (self.call(), ["this", "out"].map(local));
        let has_out = returns == Return::Pointer
            || (call.object_result().is_some() && !call.has_shimmed_result());
        let parameters = self.declared.parameters.iter().map(|it| it.name.to_token_stream());
        let leading = call.leading(Some(quote!(#this)), has_out.then(|| quote!(#out)));
        let arguments = leading.chain(parameters).collect();
        let raw = RawCall { function, abi: call.abi(), arguments, result: quote!(-> _) };
        let shimmed = call.through_shim(&raw).filter(|_| call.has_shimmed_result());
        let invocation = call.emit(shimmed.unwrap_or(raw));
        match call.object_result() {
            Some(ObjectResult::X8) => quote!({ let #out = #out.address::<()>(); #invocation; }),
            Some(ObjectResult::Popped) => quote!({ #invocation; #out }),
            _ => invocation,
        }
    }

    /// What `original!` calls. It goes through the site that every shadow of the method shares.
    fn original(&self, site: usize) -> Option<TokenStream> {
        let (model @ Model { runtime, .. }, this) = (self.shadowed.model, local("this"));
        let mut signature = self.written.clone();
        signature.receiver = None;
        let (class, object) = (self.shadowed.class, local("object"));
        signature.parameters[0].name = object.clone();
        let head = forwarding_head(model, &original_name(&self.method.ident), &signature);
        let route = self.shadowed.route(*self.target.sites.last()?);

        let function = quote!(#runtime::below::<Self, #site>(#this));
        let invocation = self.call().invoke(&function, Some(quote!(#this)));
        Some(quote! {
            #[inline]
            #head { unsafe { let #this: *const #class = #object; let #this = #route.follow(#this as *const u8); #invocation } }
        })
    }
}
