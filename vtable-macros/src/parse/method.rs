//! One function of a `#[methods]` block.

use super::{MethodOptions, Signature, receiver};
use crate::{
    errors::Errors,
    tokens::{as_group, bare, find_ident, is_ident, is_punct, is_void, name_of, refill},
};
use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use quote::ToTokens;
use syn::{Attribute, LitStr, Type, Visibility};

pub const OPERATOR_NEW: &str = "operator_new";
pub const OPERATOR_DELETE: &str = "operator_delete";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    New,
    Override,
}

impl Kind {
    /// The kind that an attribute gives a method, and the attribute's name.
    pub fn of(attribute: &Attribute) -> Option<(Self, &'static str)> {
        let kinds = [(Self::New, "virt"), (Self::Override, "overrides"), (Self::Plain, "method")];
        kinds.into_iter().find(|(_, name)| attribute.path().is_ident(name))
    }
}

pub struct Method {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub ident: Ident,
    pub kind: Kind,
    pub options: MethodOptions,
    pub link_name: Option<LitStr>,
    /// The tokens from the qualifiers to the `where` clause.
    pub head: Vec<TokenTree>,
    /// Parsed only where more than the body is generated. `None` too if it was refused.
    pub signature: Option<Signature>,
    pub body: Option<Group>,
    /// Whether it was refused, and is now a plain function.
    pub is_broken: bool,
}

impl Method {
    pub fn parse(
        attrs: Vec<Attribute>,
        vis: Visibility,
        mut head: Vec<TokenTree>,
        body: Option<Group>,
        class: &Type,
        errors: &mut Errors,
    ) -> syn::Result<Self> {
        let name_at = head.iter().position(|token| is_ident(token, "fn")).map_or(0, |at| at + 1);
        let ident: Ident = syn::parse2(head.get(name_at).into_token_stream())?;
        let is_receiver_sound = receiver::check(&mut head, errors);
        let mut method = Self {
            attrs: Vec::new(),
            vis,
            ident,
            kind: Kind::Plain,
            options: MethodOptions::default(),
            link_name: None,
            head,
            signature: None,
            body,
            is_broken: false,
        };
        let mut marks = Vec::new();
        for attribute in attrs {
            match Kind::of(&attribute) {
                Some(kind) => marks.push((kind, attribute)),
                None if attribute.path().is_ident("link_name") => {
                    method.set_link_name(&attribute, errors)
                }
                None => method.attrs.push(attribute),
            }
        }
        if let Some(((kind, name), mark)) = marks.first() {
            method.kind = *kind;
            method.options = MethodOptions::of(mark, name, errors);
        }
        for (_, mark) in marks.iter().skip(1) {
            errors.on(
                mark,
                "a method takes one of `#[virt]`, `#[overrides]` and `#[method]`; remove this",
            );
        }
        if !is_receiver_sound && method.body.is_some() {
            method.stub_body(errors);
        }
        if method.kind != Kind::Plain
            || method.body.is_none()
            || method.is_destructor()
            || method.options.data.is_some()
            || [OPERATOR_NEW, OPERATOR_DELETE].contains(&&*method.name())
        {
            method.signature = errors.keep(method.parse_signature(class));
            if method.signature.is_none() {
                method.refuse(errors);
            }
        }
        Ok(method)
    }

    pub fn parse_signature(&self, class: &Type) -> syn::Result<Signature> {
        let signature: Signature = syn::parse2(self.head.iter().cloned().collect())?;
        self.check(signature.within(class, self.options.is_static.is_some()))
    }

    fn set_link_name(&mut self, attribute: &Attribute, errors: &mut Errors) {
        let pair = attribute.meta.require_name_value().ok();
        let symbol = pair.and_then(|pair| syn::parse2(pair.value.to_token_stream()).ok());
        self.link_name = symbol.or_else(|| {
            errors.on(&attribute.meta, "write `link_name = \"symbol\"`");
            Some(LitStr::new("unknown", self.ident.span()))
        });
    }

    fn check(&self, signature: Signature) -> syn::Result<Signature> {
        let refuse = |message: &str| Err(syn::Error::new(self.ident.span(), message));
        let returns_value = signature.output.as_ref().is_some_and(|output| !is_void(output));
        if self.is_destructor()
            && (signature.receiver.is_none()
                || signature.unsafety.is_some()
                || !signature.parameters.is_empty()
                || returns_value)
        {
            return refuse("`drop` is the destructor; write `fn drop(&self)`");
        }
        if self.is_destructor()
            && (self.options.rust.is_some()
                || self.options.name.is_some()
                || self.options.convention.is_some())
        {
            return refuse(
                "the ABI fixes a destructor's name and convention; leave only `pure` or `final` in its attribute",
            );
        }
        if self.kind != Kind::Plain && signature.receiver.is_none() {
            return refuse("a virtual method needs an object; add `&self` as its first parameter");
        }
        let is_static = signature.receiver.is_none();
        let (is_unsafe, count) = (signature.unsafety.is_some(), signature.parameters.len());
        if signature.has_raw_receiver() && !is_unsafe {
            return refuse(
                "nothing says that `this` points to an object; make this an `unsafe fn`",
            );
        }
        if self.options.data.is_some()
            && !(is_static
                && count == 0
                && self.is_linked()
                && signature
                    .output
                    .as_ref()
                    .is_some_and(|ty| matches!(bare(ty), Type::Ptr(_) | Type::Reference(_))))
        {
            return refuse(
                "a static data member needs its symbol and yields its address; write `#[link_name = \"…\"] fn name() -> *mut T;`",
            );
        }
        if self.ident == OPERATOR_NEW
            && !(is_static && is_unsafe && returns_value && matches!(count, 1 | 2))
        {
            return refuse(
                "`operator_new` allocates the class's objects; write `unsafe fn operator_new(size: usize) -> *mut c_void`, and add `align: usize` if it needs that",
            );
        }
        if self.ident == OPERATOR_DELETE
            && !(is_static && is_unsafe && !returns_value && matches!(count, 1..=3))
        {
            return refuse(
                "`operator_delete` frees the class's objects; write `unsafe fn operator_delete(memory: *mut c_void)`, and add `size: usize` and then `align: usize` if it needs them",
            );
        }
        let is_lost_in_a_table = |attribute: &&Attribute| {
            attribute.path().is_ident("track_caller")
                || (attribute.path().is_ident("target_feature") && signature.unsafety.is_none())
        };
        if let Some(attribute) = self.attrs.iter().find(is_lost_in_a_table) {
            return Err(syn::Error::new_spanned(
                attribute,
                "a call through a slot cannot honour this attribute; move it to a non-virtual function that this one calls",
            ));
        }
        if let (Some(span), false) = (self.options.is_static, is_static) {
            return Err(syn::Error::new(span, "this method takes an object; remove `static`"));
        }
        if let Some(dots) = signature.variadic {
            let problem = if self.body.is_some() {
                "stable Rust cannot define a variadic function; only C++ can have its body, so remove this one"
            } else if self.options.rust.is_some() {
                "only C++ can define a variadic function; remove `rust` or `...`"
            } else if !is_unsafe {
                "nothing checks the arguments for `...`; make this an `unsafe fn`"
            } else if is_static && count == 0 && !signature.is_constructor() {
                "Rust can call a variadic function only if it has a parameter before `...`; declare the first argument that you pass"
            } else {
                ""
            };
            if !problem.is_empty() {
                return Err(syn::Error::new(dots, problem));
            }
        }
        if let (true, Some(output)) = (signature.has_fallible_result(), &signature.output) {
            return Err(syn::Error::new_spanned(
                output,
                "C++ has no way to return this error; write `impl Ctor<Class>`",
            ));
        }
        let opaque = signature
            .types()
            .filter(|_| !signature.is_constructor())
            .find_map(|ty| find_ident(ty.to_token_stream(), &|ident| ident == "impl"));
        match opaque {
            Some(keyword) => Err(syn::Error::new(
                keyword.span(),
                "a method with a slot or symbol cannot be generic; replace `impl Trait` with a concrete type or `&dyn Trait`",
            )),
            None => Ok(signature),
        }
    }

    /// Turns it into a plain function that compiles, whatever it was meant to be.
    fn refuse(&mut self, errors: &Errors) {
        self.stub_body(errors);
        self.head = self.head.iter().map(without_variadic).collect();
        (self.kind, self.link_name, self.is_broken) = (Kind::Plain, None, true);
    }

    /// Replaces the body with one that causes no error besides the latest.
    pub fn stub_body(&mut self, errors: &Errors) {
        self.body = Some(Group::new(Delimiter::Brace, errors.echo()));
        self.attrs.push(syn::parse_quote!(#[allow(dead_code, unused_variables)]));
    }

    pub fn name(&self) -> String {
        name_of(&self.ident)
    }

    /// Whether it says where C++ has its body.
    pub fn is_linked(&self) -> bool {
        self.link_name.is_some() || self.options.address.is_some()
    }

    pub fn is_cpp_constructor(&self) -> bool {
        self.body.is_none() && self.signature.as_ref().is_some_and(Signature::is_constructor)
    }

    pub fn is_destructor(&self) -> bool {
        !self.is_broken && self.ident == "drop"
    }
}

/// A parameter list without its `...`.
fn without_variadic(token: &TokenTree) -> TokenTree {
    let Some(list) = as_group(token, Delimiter::Parenthesis) else { return token.clone() };
    let tokens: Vec<_> = list.stream().into_iter().collect();
    let is_variadic = |parameter: &[TokenTree]| parameter.iter().any(|token| is_punct(token, '.'));
    let parameters = tokens.split_inclusive(|token| is_punct(token, ','));
    refill(
        list,
        parameters.filter(|parameter| !is_variadic(parameter)).flatten().cloned().collect(),
    )
    .into()
}
