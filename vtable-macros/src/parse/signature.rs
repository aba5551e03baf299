//! The signature of a method that has a slot or a symbol.

use crate::tokens::bare;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, GenericParam, Generics, Lifetime, ReturnType, Token, Type, TypeParamBound,
    ext::IdentExt,
    parse::{Parse, ParseStream, discouraged::Speculative},
};

pub struct Signature {
    pub unsafety: Option<Token![unsafe]>,
    pub lifetimes: Vec<Lifetime>,
    pub receiver: Option<Receiver>,
    pub parameters: Vec<Parameter>,
    pub output: Option<Type>,
}

pub struct Receiver {
    pub lifetime: Option<Lifetime>,
    /// `self`, or the `this` of a raw receiver.
    pub self_token: Ident,
    /// It is `this: *mut Self`, so the method may free the object.
    pub is_raw: bool,
}

pub struct Parameter {
    /// The attributes and the pattern, as written.
    pub pattern: TokenStream,
    /// What generated code calls it.
    pub name: Ident,
    pub ty: Type,
}

impl Parse for Signature {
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
        if let Some(generic) = generics.lifetimes().find(|lifetime| !lifetime.bounds.is_empty()) {
            let message = "a method with a slot or symbol cannot bound its lifetimes; use one lifetime for both";
            return Err(syn::Error::new_spanned(generic, message));
        }
        if let Some(generic) =
            generics.params.iter().find(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
        {
            let message = "a method with a slot or symbol is one function and cannot be generic; use a concrete type, or `&dyn Trait` in a `#[virt(rust)]` method";
            return Err(syn::Error::new_spanned(generic, message));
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
}

impl Signature {
    /// The parameter types and the result type.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &parameter.ty).chain(&self.output)
    }

    pub fn has_raw_receiver(&self) -> bool {
        self.receiver.as_ref().is_some_and(|receiver| receiver.is_raw)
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
        let ahead = list.fork();
        if let Ok(self_token) = Self::parse_raw(&ahead) {
            list.advance_to(&ahead);
            return Ok(Some(Self { lifetime: None, self_token, is_raw: true }));
        }
        if !list.peek(Token![&]) || !(list.peek2(Token![self]) || list.peek2(Lifetime)) {
            return Ok(None);
        }
        list.parse::<Token![&]>()?;
        let lifetime = list.parse::<Option<Lifetime>>()?.filter(|lifetime| lifetime.ident != "_");
        let receiver = Self { lifetime, self_token: list.call(Ident::parse_any)?, is_raw: false };
        list.parse::<Option<Token![,]>>()?;
        Ok(Some(receiver))
    }

    fn parse_raw(list: ParseStream<'_>) -> syn::Result<Ident> {
        syn::custom_keyword!(this);
        let name = Ident::new("this", list.parse::<this>()?.span);
        list.parse::<Token![:]>()?;
        list.parse::<Token![*]>()?;
        list.parse::<Token![mut]>()?;
        list.parse::<Token![Self]>()?;
        if !list.is_empty() {
            list.parse::<Token![,]>()?;
        }
        Ok(name)
    }
}

impl Parameter {
    /// `None` if `cfg` removed it.
    fn parse(list: ParseStream<'_>, index: usize) -> syn::Result<Option<Self>> {
        let attrs = list.call(Attribute::parse_outer)?;
        let mut pattern = TokenStream::new();
        while !list.peek(Token![:]) || list.peek(Token![::]) {
            refuse_variadic(list)?;
            if list.peek(Token![::]) {
                list.parse::<Token![::]>()?.to_tokens(&mut pattern);
            } else {
                list.parse::<TokenTree>()?.to_tokens(&mut pattern);
            }
        }
        list.parse::<Token![:]>()?;
        refuse_variadic(list)?;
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

fn refuse_variadic(list: ParseStream<'_>) -> syn::Result<()> {
    let message =
        "variadic methods are not supported; declare the slot without `...` and do not call it";
    if list.peek(Token![...]) { Err(list.error(message)) } else { Ok(()) }
}
