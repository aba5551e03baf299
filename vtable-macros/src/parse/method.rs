//! One function of a `#[methods]` block.

use super::MethodOptions;
use crate::{
    errors::Errors,
    tokens::{bare, find_ident, is_ident, is_punct, is_void, name_of, refill, unwrapped},
};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, Generics, Lifetime, LitStr, Meta, ReturnType, Token, Type, TypeParamBound,
    Visibility,
    parse::{ParseStream, Parser},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    New,
    Override,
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
    pub has_receiver: bool,
    pub body: Option<Group>,
    /// Whether it was refused, and is now a plain function.
    pub is_broken: bool,
}

pub struct Signature {
    pub unsafety: Option<Token![unsafe]>,
    pub lifetimes: Vec<Lifetime>,
    pub receiver: Option<Receiver>,
    pub parameters: Vec<Parameter>,
    pub output: Option<Type>,
}

pub struct Receiver {
    pub lifetime: Option<Lifetime>,
    pub self_token: Token![self],
}

pub struct Parameter {
    /// The attributes and the pattern, as written.
    pub pattern: TokenStream,
    /// What generated code calls it.
    pub name: Ident,
    pub ty: Type,
}

impl Method {
    pub fn parse(
        attrs: Vec<Attribute>,
        vis: Visibility,
        mut head: Vec<TokenTree>,
        body: Option<Group>,
        errors: &mut Errors,
    ) -> syn::Result<Self> {
        let name_at = head.iter().position(|token| is_ident(token, "fn")).map_or(0, |at| at + 1);
        let ident: Ident = syn::parse2(head.get(name_at).into_token_stream())?;
        let (has_receiver, is_receiver_sound) = check_receiver(&mut head, errors);
        let mut method = Self {
            attrs: Vec::new(),
            vis,
            ident,
            kind: Kind::Plain,
            options: MethodOptions::default(),
            link_name: None,
            head,
            signature: None,
            has_receiver,
            body,
            is_broken: false,
        };
        for attribute in attrs {
            method.add_attribute(attribute, errors);
        }
        if method.kind != Kind::Plain || method.body.is_none() || method.is_destructor() {
            // A refused receiver has been reported, and another error would only repeat it.
            let parsed = is_receiver_sound
                .then(|| Signature::parse.parse2(method.head.iter().cloned().collect()));
            method.signature = parsed.and_then(|parsed| {
                errors.keep(parsed.and_then(|signature| method.check(signature)))
            });
            if method.signature.is_none() {
                method.refuse();
            }
        } else if !is_receiver_sound {
            method.refuse();
        }
        Ok(method)
    }

    fn add_attribute(&mut self, attribute: Attribute, errors: &mut Errors) {
        let name = attribute.path().get_ident().map(Ident::to_string).unwrap_or_default();
        let kind = match &*name {
            "virt" => Kind::New,
            "overrides" => Kind::Override,
            "method" => Kind::Plain,
            "link_name" => {
                let value = attribute
                    .meta
                    .require_name_value()
                    .and_then(|pair| syn::parse2(pair.value.to_token_stream()));
                self.link_name = errors.keep(value);
                return;
            }
            _ => return self.attrs.push(attribute),
        };
        if self.kind != Kind::Plain {
            return errors.on(
                attribute,
                "a method takes one of `#[virt]`, `#[overrides]` and `#[method]`; remove this",
            );
        }
        self.kind = kind;
        match &attribute.meta {
            Meta::Path(_) => {}
            Meta::List(list) => {
                self.options = MethodOptions::parse(list.tokens.clone(), &name, errors)
            }
            Meta::NameValue(pair) => {
                errors.on(pair, format!("write `#[{name}]` or `#[{name}(…)]`"))
            }
        }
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
    fn refuse(&mut self) {
        self.stub_body();
        (self.kind, self.link_name, self.is_broken) = (Kind::Plain, None, true);
    }

    /// Replaces the body with one that causes no further error.
    pub fn stub_body(&mut self) {
        self.body = Some(Group::new(Delimiter::Brace, quote!(loop {})));
        self.attrs.push(syn::parse_quote!(#[allow(dead_code, unused_variables)]));
    }

    pub fn name(&self) -> String {
        name_of(&self.ident)
    }

    pub fn is_destructor(&self) -> bool {
        !self.is_broken && self.ident == "drop"
    }
}

/// Whether there is a receiver, and whether it is a shared reference. `self` by value is replaced.
fn check_receiver(head: &mut [TokenTree], errors: &mut Errors) -> (bool, bool) {
    let mut angles = 0_i32;
    let is_parameter_list = |index: &usize| {
        let follows_dash = *index > 0 && is_punct(&head[index - 1], '-');
        angles += i32::from(is_punct(&head[*index], '<'))
            - i32::from(is_punct(&head[*index], '>') && !follows_dash);
        angles == 0
            && matches!(&head[*index], TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
    };
    let Some(at) = (0..head.len()).find(is_parameter_list) else { return (false, true) };
    let TokenTree::Group(list) = &head[at] else { return (false, true) };
    let tokens: Vec<_> =
        list.stream().into_iter().flat_map(|token| unwrapped(token.into())).collect();
    let (first, rest) = tokens
        .split_at(tokens.iter().position(|token| is_punct(token, ',')).unwrap_or(tokens.len()));
    let pattern = first.split(|token| is_punct(token, ':')).next().unwrap_or_default();
    let Some(self_token) = pattern.last().filter(|last| is_ident(last, "self")) else {
        return (false, true);
    };
    let reference = first.get(pattern.len() + 1..).unwrap_or(first);
    let is_shared = reference.first().is_some_and(|first| is_punct(first, '&'))
        && !reference.iter().any(|token| is_ident(token, "mut"));
    if !is_shared {
        errors.on(quote!(#(#first)*), "methods take `&self`, because C++ may call the object again at any time; keep what changes in a `Cell` or `RefCell`");
    }
    if !is_shared || first.len() > pattern.len() {
        let lifetime = reference.iter().skip_while(|token| !is_punct(token, '\'')).take(2);
        head[at] = refill(list, quote!(& #(#lifetime)* #self_token #(#rest)*));
    }
    (true, is_shared)
}

impl Signature {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let refuse = |span: Span, message: &str| Err(syn::Error::new(span, message));
        let mut unsafety = None;
        while !input.peek(Token![fn]) {
            if input.peek(Token![async]) {
                return refuse(
                    input.span(),
                    "a virtual method cannot be `async`; return a `Pin<Box<dyn Future>>` from a `#[virt(rust)]` method",
                );
            } else if !input.peek(Token![unsafe]) {
                return refuse(
                    input.span(),
                    "the ABI decides how this method is called; remove this qualifier",
                );
            }
            unsafety = input.parse()?;
        }
        input.parse::<Token![fn]>()?;
        input.parse::<Ident>()?;
        let generics: Generics = input.parse()?;
        if let Some(generic) = generics.params.iter().find(|parameter| !matches!(parameter, syn::GenericParam::Lifetime(lifetime) if lifetime.bounds.is_empty())) {
            return Err(syn::Error::new_spanned(generic, "a method with a slot or symbol is one function and cannot be generic; use a concrete type, or `&dyn Trait` in a `#[virt(rust)]` method"));
        }
        let list;
        syn::parenthesized!(list in input);
        let receiver = Receiver::parse(&list)?;
        let mut parameters = Vec::new();
        while !list.is_empty() {
            parameters.extend(Parameter::parse(&list, parameters.len())?);
        }
        let output = match input.parse()? {
            ReturnType::Type(_, ty) => Some(*ty),
            ReturnType::Default => None,
        };
        if !input.is_empty() {
            return refuse(
                input.span(),
                "a method with a slot or symbol cannot have a `where` clause; put the bounds on the `impl`",
            );
        }
        let lifetimes = generics.lifetimes().map(|parameter| parameter.lifetime.clone()).collect();
        Ok(Self { unsafety, lifetimes, receiver, parameters, output })
    }

    /// The parameter types and the result type.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &parameter.ty).chain(&self.output)
    }

    /// Whether it is static and returns `impl Ctor<…>`.
    pub fn is_constructor(&self) -> bool {
        let is_ctor = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(bound) if bound.path.segments.last().is_some_and(|last| last.ident == "Ctor"));
        self.receiver.is_none()
            && matches!(self.output.as_ref().map(bare), Some(Type::ImplTrait(ty)) if ty.bounds.iter().any(is_ctor))
    }
}

impl Receiver {
    fn parse(list: ParseStream<'_>) -> syn::Result<Option<Self>> {
        if !list.peek(Token![&]) || !(list.peek2(Token![self]) || list.peek2(Lifetime)) {
            return Ok(None);
        }
        list.parse::<Token![&]>()?;
        let lifetime = list.parse::<Option<Lifetime>>()?.filter(|lifetime| lifetime.ident != "_");
        let receiver = Self { lifetime, self_token: list.parse()? };
        list.parse::<Option<Token![,]>>()?;
        Ok(Some(receiver))
    }
}

impl Parameter {
    /// `None` if `cfg` removed it.
    fn parse(list: ParseStream<'_>, index: usize) -> syn::Result<Option<Self>> {
        let attrs = list.call(Attribute::parse_outer)?;
        let mut pattern = TokenStream::new();
        while !list.peek(Token![:]) || list.peek(Token![::]) {
            if list.peek(Token![...]) {
                return Err(list.error("variadic methods are not supported; declare the slot without `...` and do not call it"));
            } else if list.peek(Token![::]) {
                list.parse::<Token![::]>()?.to_tokens(&mut pattern);
            } else {
                list.parse::<TokenTree>()?.to_tokens(&mut pattern);
            }
        }
        list.parse::<Token![:]>()?;
        let ty = list.parse()?;
        list.parse::<Option<Token![,]>>()?;
        let name = match syn::parse2::<Ident>(pattern.clone()) {
            Ok(name) if !name.to_string().starts_with('_') => name,
            _ => format_ident!("argument{index}", span = Span::mixed_site()),
        };
        Ok((!crate::cfg::is_removed(&attrs)).then(|| Self {
            pattern: quote!(#(#attrs)* #pattern),
            name,
            ty,
        }))
    }
}
