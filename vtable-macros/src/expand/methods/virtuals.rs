//! A virtual method `f` becomes a dispatcher `f` and its body `__direct_f`.

use crate::{
    direct,
    expand::{
        call::{
            Call,
            function::{forwarding_head, generated, head},
        },
        docs,
        tables::forward,
    },
    model::{MethodFlags, Model},
    parse::{Kind, Method, Signature},
    tokens::local,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Attribute;
use vtable_abi::tables::Position;

/// The name of an item that belongs to the virtual method with this key.
pub fn hidden_name(role: &str, key: &str) -> Ident {
    format_ident!("__{role}_{key}")
}

pub struct Virtual<'a> {
    pub(super) model: &'a Model,
    pub(super) index: usize,
    pub(super) method: &'a Method,
    pub(super) signature: &'a Signature,
    pub(super) flags: MethodFlags,
    pub(super) call: Call<'a>,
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

    pub(super) fn hidden_name(&self, role: &str) -> Ident {
        format_ident!("__{role}_{}", self.method.name(), span = self.method.ident.span())
    }

    /// The slot that calls go through, and the subobject whose table has it.
    pub(super) fn call_site(&self) -> (Position, usize) {
        let tables = self.model.tables();
        let site = tables.call_sites[self.index].unwrap_or(Position { table: 0, slot: 0 });
        (site, tables.tables[site.table].subobject)
    }

    /// `this` for a call, as a `*const u8`, given the way to it unless it is the object.
    fn this(&self, route: Option<TokenStream>) -> TokenStream {
        let object = self.signature.receiver.as_ref().map(|receiver| &receiver.self_token);
        // Without the parentheses, clippy takes the casts for the user's.
        let address = quote!((#object) as *const Self as *const u8);
        route.map_or(address.clone(), |route| quote!((#route).follow(#address)))
    }

    pub(super) fn is_guarded(&self) -> bool {
        self.flags.is_from_cpp && self.method.body.is_some()
    }

    pub(super) fn aborts(&self) -> bool {
        self.flags.is_pure || self.flags.is_unreachable
    }

    /// Whether the body is a function that can go in a slot.
    pub(super) fn fits_slot(&self) -> bool {
        self.method.body.is_some()
            && !self.aborts()
            && !self.is_guarded()
            && self.call.is_verbatim()
    }

    /// The attributes for callers, or else those for the body. Lint levels go to both.
    pub(super) fn attributes(&self, for_callers: bool) -> impl Iterator<Item = &Attribute> {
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
            let (site, subobject) = self.call_site();
            let (subobject, slot) = (
                self.this((subobject > 0).then(|| self.model.route_to(subobject))),
                self.model.slot_index(site),
            );
            let invocation =
                self.call.invoke(&quote!(#runtime::slot(#this, #slot)), Some(quote!(#this)));
            quote!(unsafe { let #this = #subobject; #invocation })
        };
        let kind = docs::virtual_method(self.model, self.index);
        quote!(#kind #(#attrs)* #[inline] #generated #vis #head { #checks #call })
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
        let Method { ident, body, .. } = self.method;
        let vis = self.body_visibility();
        let (name, runtime) = (direct::body_name(ident), &self.model.runtime);
        let hide = quote!(#[doc(hidden)] #[allow(dead_code, non_snake_case, improper_ctypes_definitions, private_interfaces, unreachable_pub, clippy::missing_safety_doc, clippy::too_many_arguments, clippy::unused_self)]);
        if let Some(body) = body {
            let parameters = self
                .signature
                .parameters
                .iter()
                .map(|parameter| (&parameter.pattern, &parameter.ty))
                .map(|(pattern, ty)| quote!(#pattern: #ty));
            let (attrs, own_name) = (self.attributes(false), self.call.body_name(ident));
            let own = head(&own_name, self.signature, self.body_abi(), parameters);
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
        let linked = self.model.linked_address(self.method);
        let needs_link_name = linked.is_none() && !self.aborts() && self.slot_has_vtordisp();
        if linked.is_none() && (self.aborts() || needs_link_name) {
            let bound = if needs_link_name { quote!(Linkable) } else { quote!(Callable) };
            let lints = quote!(#[allow(unused_variables, clippy::empty_loop)]);
            let public = &self.model.public;
            let never = match self.signature.result_class() {
                Some(_) => quote!(#public::Constructor::new(|_| loop {})),
                None => quote!(loop {}),
            };
            return quote!(#hide #lints #[inline] #vis #head where for<'__any> Self: #runtime::#bound<'__any> { #never });
        }
        let function = linked.unwrap_or_else(|| forward::cpp_slot(self.model, self.call_site().0));
        let subobject = self.call_site().1;
        let this = self.this((subobject > 0).then(|| self.model.fixed_route_to(subobject)));
        let invocation = self.call.invoke(&function, Some(this));
        quote!(#hide #generated #[inline] #vis #head { unsafe { #invocation } })
    }

    pub(super) fn body_abi(&self) -> TokenStream {
        if self.fits_slot() { self.call.abi() } else { quote!() }
    }

    pub(super) fn is_covariant(&self) -> bool {
        self.model.resolved[self.index].covariant().next().is_some()
    }
}
