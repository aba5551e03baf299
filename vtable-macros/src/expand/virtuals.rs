//! Virtual methods.
//!
//! A virtual method `f` becomes a dispatcher `f`, its body `__direct_f`, and a constant
//! `__signature_f` that overrides are checked against. The body goes in the slot as it is, unless
//! the slot needs a thunk, a panic guard or another signature; then `__entry_f` does, which is
//! generic in its thunk.
//! A body in C++ goes there by its symbol, or else by a jump through C++'s own table.

use super::{
    call::{Call, Return},
    covariance::with_any_lifetime,
    docs, forward,
    function::{forwarding_head, generated, head, symbol_address},
    tables::own_slots,
};
use crate::{
    direct,
    model::{MethodFlags, Model},
    parse::{Kind, Method, Signature},
    tokens::{bare_mut, is_punct, local, located},
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Attribute, Type};
use vtable_abi::tables::{Position, Role, Slot, Thunk};

/// C++'s table has only a vtordisp thunk for such a method, which is of no use from elsewhere.
const NEEDS_LINK_NAME: &str = "the Microsoft ABI needs its symbol for that; add `#[link_name]`";

/// The name of an item that belongs to the virtual method with this key.
pub fn hidden_name(role: &str, key: &str) -> Ident {
    format_ident!("__{role}_{key}")
}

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

fn overrider_at(
    model: &Model,
    Position { table, slot }: Position,
) -> Option<(Virtual<'_>, Filler)> {
    let table = &model.tables().tables[table];
    let slot = table.slots[slot];
    let is_own =
        slot.overrider.subobject == 0 && slot.role == Role::Method && slot.thunk != Thunk::Unused;
    let method = model.block.methods.get(slot.overrider.method).filter(|_| is_own)?;
    let method = Virtual::new(model, slot.overrider.method, method.signature.as_ref()?);
    let filler = method.filler_of(table.subobject, &slot);
    Some((method, filler))
}

/// The `*const ()` for a slot of the class's own tables that runs a method of its own. `None` if
/// it has to convert the result.
pub fn own_function(model: &Model, position: Position, step: &TokenStream) -> Option<TokenStream> {
    let (method, filler) = overrider_at(model, position)?;
    let address = |name: Ident| quote!(Self::#name as *const ());
    Some(match filler {
        Filler::Abort => address(method.hidden_name("abort")),
        Filler::Body => address(direct::body_name(&method.method.ident)),
        Filler::Symbol => symbol_address(&method.method.link_name),
        Filler::Forwarder => forward::forwarder(model, position),
        Filler::Entry => method.entry_address(step),
        Filler::Converter => return None,
    })
}

/// Defines what [`own_function`] needs, and the functions from which subclasses make thunks.
pub fn slot_functions(model: &Model) -> TokenStream {
    let (mut items, mut has_entry) = (TokenStream::new(), vec![false; model.block.methods.len()]);
    for (table, contents) in
        model.tables().tables.iter().enumerate().filter(|_| !model.is_partial())
    {
        let mut has_jump = false;
        for (method, filler) in
            own_slots(contents).filter_map(|slot| overrider_at(model, Position { table, slot }))
        {
            has_jump |= filler == Filler::Forwarder;
            has_entry[method.index] |= filler == Filler::Entry;
        }
        items.extend(has_jump.then(|| forward::jump(model, table)));
    }
    for (index, method) in model.block.methods.iter().enumerate() {
        let signature = method
            .signature
            .as_ref()
            .filter(|_| method.kind != Kind::Plain && !method.is_destructor());
        items.extend(signature.map(|it| Virtual::new(model, index, it).entries(has_entry[index])));
    }
    items
}

#[derive(PartialEq, Eq)]
enum Filler {
    Forwarder,
    Abort,
    Body,
    Symbol,
    Entry,
    Converter,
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

    /// The slot that calls go through, and the subobject whose table has it.
    fn call_site(&self) -> (Position, usize) {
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

    fn is_guarded(&self) -> bool {
        self.flags.is_from_cpp && self.method.body.is_some()
    }

    fn aborts(&self) -> bool {
        self.flags.is_pure || self.flags.is_unreachable
    }

    /// Whether the body is a function that can go in a slot.
    fn fits_slot(&self) -> bool {
        self.method.body.is_some()
            && !self.aborts()
            && !self.is_guarded()
            && self.call.is_verbatim()
    }

    fn slot_has_vtordisp(&self) -> bool {
        let Position { table, slot } = self.call_site().0;
        self.model.tables().tables[table].slots[slot].thunk != Thunk::Fixed
    }

    /// Why a function of ours cannot pass a call on to the body in C++, if it cannot.
    fn obstacle(&self) -> Option<&'static str> {
        if self.method.body.is_some() || self.aborts() {
            None
        } else if self.flags.is_variadic || self.signature.has_objects() {
            Some("Rust cannot pass its arguments on; override it")
        } else {
            (self.method.link_name.is_none() && self.slot_has_vtordisp()).then_some(NEEDS_LINK_NAME)
        }
    }

    /// What goes in a slot of the table of `subobject`.
    fn filler_of(&self, subobject: usize, slot: &Slot) -> Filler {
        let declared =
            &self.model.ancestry.hierarchy[slot.declared.class].methods[slot.declared.method];
        let is_converted = self.model.ancestry.hierarchy[self.model.id].methods[self.index]
            .may_be_covariant_with(declared);
        let is_direct = slot.thunk == Thunk::Fixed && !is_converted;
        let is_in_cpp = self.method.body.is_none();
        if self.aborts() {
            Filler::Abort
        } else if self.method.link_name.is_some() && is_direct && subobject == self.call_site().1 {
            Filler::Symbol
        } else if is_in_cpp && (self.method.link_name.is_none() || self.obstacle().is_some()) {
            Filler::Forwarder
        } else if is_converted {
            Filler::Converter
        } else if is_direct && subobject == 0 && self.fits_slot() {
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

    fn body_abi(&self) -> TokenStream {
        if self.fits_slot() { self.call.abi() } else { quote!() }
    }

    fn is_covariant(&self) -> bool {
        self.model.resolved[self.index].covariant().next().is_some()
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

    fn entry_name(&self, returns: Return) -> Ident {
        self.hidden_name(match returns {
            Return::Value => "entry",
            Return::Pointer => "entryout",
            Return::Converted => "entrybase",
        })
    }

    /// The `*const ()` of the entry function with this thunk.
    fn entry_address(&self, step: &TokenStream) -> TokenStream {
        let [by_value, by_pointer] = [Return::Value, Return::Pointer].map(|returns| {
            let name = self.entry_name(returns);
            quote!(Self::#name::<#step> as *const ())
        });
        match self.call.possibly_indirect().map(|ty| self.call.is_record(ty)) {
            Some(is_record) => quote!(if #is_record { #by_pointer } else { #by_value }),
            None => by_value,
        }
    }

    /// The functions that slots need besides the body. A subclass that moves a virtual base may
    /// need a thunk that this class has no use for, so those are generic.
    fn entries(&self, has_entry: bool) -> TokenStream {
        let (runtime, class, method) =
            (&self.model.runtime, &self.model.own().name, self.method.name());
        let is_lent = self.model.has_virtual_bases() && !self.model.own().flags.is_final;
        let has_body = !self.aborts() && self.obstacle().is_none();
        let wanted = [
            (Return::Value, has_entry || is_lent),
            (Return::Pointer, (has_entry || is_lent) && self.call.possibly_indirect().is_some()),
            (Return::Converted, self.is_covariant()),
        ];
        let mut items = TokenStream::new();
        for (returns, _) in wanted.into_iter().filter(|&(_, is_wanted)| is_wanted && has_body) {
            let guard = self.is_guarded().then(|| quote!(#runtime::PanicGuard(#class, #method)));
            let body = self.call.body_name(&self.method.ident);
            items.extend(self.call.entry(&self.entry_name(returns), &body, None, guard, returns));
        }
        let abort = self.hidden_name("abort");
        if self.aborts() {
            // Like its tables, the functions of an `extern` class exist only where they are used.
            let lazily = self.model.own().flags.is_extern.then(|| quote!(#[inline]));
            items.extend(quote!(#lazily extern "C" fn #abort() -> ! { #runtime::pure_virtual_call(#class, #method) }));
        }
        let address = |entry: TokenStream| match self.obstacle() {
            _ if self.aborts() => quote!(Self::#abort as *const ()),
            Some(fix) => {
                let message = format!(
                    "a subclass needs a thunk to the C++ body of `{class}::{method}`, but {fix}"
                );
                located(quote!(::core::panic!("{}", #message)), self.method.ident.span())
            }
            None => entry,
        };
        if is_lent {
            let (name, address) =
                (self.hidden_name("slot"), address(self.entry_address(&quote!(__Step))));
            items.extend(
                quote!(pub const fn #name<__Step: #runtime::Thunk>() -> *const () { #address }),
            );
        }
        if self.is_covariant() {
            let (name, entry) = (self.hidden_name("converted"), self.entry_name(Return::Converted));
            let address = address(quote!(Self::#entry::<__Step, __Conversion> as *const ()));
            items.extend(quote!(pub const fn #name<__Step: #runtime::Thunk, __Conversion: #runtime::Thunk>() -> *const () { #address }));
        }
        items
    }
}
