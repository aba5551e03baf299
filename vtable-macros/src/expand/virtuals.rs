//! Virtual methods.
//!
//! A virtual method `f` becomes a dispatcher `f`, its body `__direct_f`, and a constant
//! `__signature_f` that overrides are checked against. The body goes in the slot as it is, unless
//! the slot needs a thunk, a panic guard or another signature; then an `__entry` function does.
//! A body in C++ goes there by its symbol, or else by a jump through C++'s own table.

use super::{
    call::{Call, Return},
    forward,
    function::{forwarding_head, generated, head, symbol_address},
    number,
};
use crate::{
    direct,
    model::{MethodFlags, Model},
    parse::{Kind, Method, Signature},
    tokens::local,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use std::collections::BTreeSet;
use syn::Attribute;
use vtable_abi::tables::{Position, Role, Slot};

/// The `*const ()` for a slot that this class fills.
pub fn slot_function(model: &Model, slot: &Slot, position: Position) -> TokenStream {
    let subobject = model.tables().tables[position.table].subobject;
    let Some(signature) = &model.block.methods[slot.overrider.method].signature else {
        return TokenStream::new();
    };
    let method = Virtual::new(model, slot.overrider.method, signature);
    let address = |name: Ident| quote!(Self::#name as *const ());
    match method.filler(subobject) {
        Filler::Abort => address(method.hidden_name("abort")),
        Filler::Body => address(direct::body_name(&method.method.ident)),
        Filler::Symbol => symbol_address(&method.method.link_name),
        Filler::Forwarder => forward::forwarder(position),
        Filler::Entry => {
            let [by_value, by_pointer] = [Return::Value, Return::Pointer]
                .map(|returns| address(method.entry_name(subobject, returns)));
            match method.call.possibly_indirect().map(|ty| method.call.is_record(ty)) {
                Some(is_record) => quote!(if #is_record { #by_pointer } else { #by_value }),
                None => by_value,
            }
        }
    }
}

/// Defines what [`slot_function`] needs to jump through C++'s tables.
pub fn forwarders(model: &Model) -> TokenStream {
    let is_forwarded = |slot: &Slot, subobject| {
        let method = model
            .block
            .methods
            .get(slot.overrider.method)
            .filter(|_| slot.overrider.subobject == 0 && slot.role == Role::Method);
        method.and_then(|method| method.signature.as_ref()).is_some_and(|signature| {
            Virtual::new(model, slot.overrider.method, signature).filler(subobject)
                == Filler::Forwarder
        })
    };
    let tables = model.tables().tables.iter().enumerate();
    tables
        .filter(|(_, table)| {
            model.own().flags.is_extern
                && table.slots.iter().any(|slot| is_forwarded(slot, table.subobject))
        })
        .map(|(table, _)| forward::jump(model, table))
        .collect()
}

#[derive(PartialEq, Eq)]
enum Filler {
    Forwarder,
    Abort,
    Body,
    Symbol,
    Entry,
}

pub struct Virtual<'a> {
    model: &'a Model,
    index: usize,
    method: &'a Method,
    signature: &'a Signature,
    flags: MethodFlags,
    call: Call<'a>,
}

impl<'a> Virtual<'a> {
    pub fn new(model: &'a Model, index: usize, signature: &'a Signature) -> Self {
        let flags = model.resolved[index].summary.flags;
        Self {
            model,
            index,
            method: &model.block.methods[index],
            signature,
            flags,
            call: Call::new(model, signature, flags),
        }
    }

    fn hidden_name(&self, role: &str) -> Ident {
        format_ident!("__{role}_{}", self.method.name(), span = self.method.ident.span())
    }

    fn entry_name(&self, subobject: usize, returns: Return) -> Ident {
        let suffix = if returns == Return::Pointer { "out" } else { "" };
        self.hidden_name(&format!("entry{subobject}{suffix}"))
    }

    /// The slot that calls go through, and the subobject whose table has it.
    fn call_site(&self) -> (Position, usize) {
        let tables = self.model.tables();
        let site = tables.call_sites[self.index].unwrap_or(Position { table: 0, slot: 0 });
        (site, tables.tables[site.table].subobject)
    }

    /// `this` for a call at [`Self::call_site`].
    fn this(&self) -> TokenStream {
        let (runtime, offset) = (&self.model.runtime, self.model.offset_of(self.call_site().1));
        let object = self.signature.receiver.as_ref().map(|receiver| &receiver.self_token);
        let at = if self.flags.is_raw { quote!(at_raw) } else { quote!(at) };
        quote!(#runtime::This::#at(#object, #offset))
    }

    fn is_guarded(&self) -> bool {
        self.flags.is_from_cpp && self.method.body.is_some()
    }

    fn filler(&self, subobject: usize) -> Filler {
        if self.flags.is_pure || self.flags.is_unreachable {
            Filler::Abort
        } else if self.method.link_name.is_some() && subobject == self.call_site().1 {
            Filler::Symbol
        } else if self.method.body.is_none()
            && (self.method.link_name.is_none()
                || self.flags.is_variadic
                || self.signature.has_objects())
        {
            Filler::Forwarder
        } else if subobject == 0
            && self.method.body.is_some()
            && !self.is_guarded()
            && self.call.is_verbatim()
        {
            Filler::Body
        } else {
            Filler::Entry
        }
    }

    /// The attributes for callers, or else those for the body. Lint levels go to both.
    fn attributes(&self, for_callers: bool) -> impl Iterator<Item = &Attribute> {
        let is_one_of = |attribute: &Attribute, names: &[&str]| {
            names.iter().any(|name| attribute.path().is_ident(name))
        };
        self.method.attrs.iter().filter(move |attribute| {
            is_one_of(attribute, &["allow", "warn", "deny"])
                || is_one_of(attribute, &["doc", "must_use", "deprecated"]) == for_callers
        })
    }

    /// An override has the types of the method that it overrides, which were checked there.
    fn type_checks(&self) -> Option<TokenStream> {
        self.model.resolved[self.index].overridden.is_empty().then(|| self.call.type_checks())
    }

    pub fn dispatcher(&self) -> TokenStream {
        let Method { vis, ident, body, .. } = self.method;
        let (runtime, attrs, this) = (&self.model.runtime, self.attributes(true), local("this"));
        let (head, checks, generated) =
            (forwarding_head(self.model, ident, self.signature), self.type_checks(), generated());
        let is_bound = (self.flags.is_final || self.model.own().flags.is_final)
            && body.is_some()
            && !self.flags.is_pure;
        let call = if is_bound {
            let (body, names) = (
                direct::body_name(ident),
                self.signature.parameters.iter().map(|parameter| &parameter.name),
            );
            let object = self.signature.receiver.as_ref().map(|receiver| &receiver.self_token);
            let unsafety = self.signature.unsafety.map(|_| quote!(unsafe));
            quote!(#unsafety { Self::#body(#object, #(#names),*) })
        } else {
            let (subobject, slot) = (self.this(), number(self.call_site().0.slot));
            let invocation =
                self.call.invoke(&quote!(#runtime::slot(#this, #slot)), Some(quote!(#this)));
            quote!(unsafe { let #this = #subobject; #invocation })
        };
        quote!(#(#attrs)* #[inline] #generated #vis #head { #checks #call })
    }

    /// Method lookup passes over what it may not call. If an override's body were less visible than
    /// the base's, `direct!` would silently reach the base's.
    fn body_visibility(&self) -> TokenStream {
        let written = &self.method.vis;
        match self.method.kind {
            Kind::Override if self.flags.is_public => quote!(pub),
            Kind::Override => quote!(pub(crate)),
            _ => quote!(#written),
        }
    }

    pub fn body(&self) -> TokenStream {
        let Method { ident, body, link_name, .. } = self.method;
        let vis = self.body_visibility();
        let (name, runtime) = (direct::body_name(ident), &self.model.runtime);
        let hide = quote!(#[doc(hidden)] #[allow(dead_code, non_snake_case, improper_ctypes_definitions, private_interfaces, unreachable_pub, clippy::missing_safety_doc, clippy::unused_self)]);
        if let Some(body) = body {
            let abi = if self.filler(0) == Filler::Body { self.call.abi() } else { quote!() };
            let parameters = self
                .signature
                .parameters
                .iter()
                .map(|parameter| (&parameter.pattern, &parameter.ty))
                .map(|(pattern, ty)| quote!(#pattern: #ty));
            let (attrs, own_name) = (self.attributes(false), self.call.body_name(ident));
            let own = head(&own_name, self.signature, abi, parameters);
            if own_name == name {
                return quote!(#(#attrs)* #hide #vis #own #body);
            }
            let (head, generated) =
                (forwarding_head(self.model, &name, self.signature), generated());
            let invocation = self.call.invoke_body(&own_name);
            return quote! {
                #(#attrs)* #hide #own #body
                #hide #generated #[inline] #vis #head { unsafe { #invocation } }
            };
        }
        let (head, generated) = (forwarding_head(self.model, &name, self.signature), generated());
        if link_name.is_none() && self.filler(0) == Filler::Abort {
            let lints = quote!(#[allow(unused_variables, clippy::empty_loop)]);
            let public = &self.model.public;
            let never = match self.signature.result_class() {
                Some(_) => quote!(#public::Constructor::new(|_| loop {})),
                None => quote!(loop {}),
            };
            return quote!(#hide #lints #[inline] #vis #head where for<'__any> Self: #runtime::Callable<'__any> { #never });
        }
        let function = link_name
            .as_ref()
            .map_or_else(|| forward::cpp_slot(self.model, self.call_site().0), symbol_address);
        let invocation = self.call.invoke(&function, Some(self.this()));
        quote!(#hide #generated #[inline] #vis #head { unsafe { #invocation } })
    }

    pub fn signature_constant(&self) -> TokenStream {
        let (runtime, name, ty) =
            (&self.model.runtime, self.hidden_name("signature"), self.call.as_type());
        let ty = quote!(#runtime::Signature<#ty>);
        let mut checks = self.model.resolved[self.index].overridden.iter().map(|subobject| {
            let class = self.model.class_of(*subobject);
            quote_spanned!(self.method.ident.span()=> <#class>::#name.overridden())
        });
        let first = checks.next().unwrap_or_else(|| quote!(#runtime::Signature::NEW));
        quote!(pub const #name: #ty = { #(let _: #ty = #checks;)* #first };)
    }

    /// The functions that the tables of these subobjects need besides the body.
    pub fn entries(&self, subobjects: &BTreeSet<usize>) -> TokenStream {
        let (runtime, class, method) =
            (&self.model.runtime, &self.model.own().name, self.method.name());
        // Like its tables, the functions of an `extern` class exist only where they are used.
        let lazily = self.model.own().flags.is_extern.then(|| quote!(#[inline]));
        if self.filler(0) == Filler::Abort {
            let name = self.hidden_name("abort");
            return quote!(#lazily extern "C" fn #name() -> ! { #runtime::pure_virtual_call(#class, #method) });
        }
        let body = self.call.body_name(&self.method.ident);
        let mut entries = TokenStream::new();
        for &subobject in
            subobjects.iter().filter(|&&subobject| self.filler(subobject) == Filler::Entry)
        {
            for returns in [Return::Value]
                .into_iter()
                .chain(self.call.possibly_indirect().map(|_| Return::Pointer))
            {
                let guard =
                    self.is_guarded().then(|| quote!(#runtime::PanicGuard(#class, #method)));
                let entry = self.call.entry(
                    &self.entry_name(subobject, returns),
                    &body,
                    &self.model.offset_of(subobject),
                    guard,
                    returns,
                );
                entries.extend(quote!(#lazily #entry));
            }
        }
        entries
    }
}
