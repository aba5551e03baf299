//! The signature of a method that has a slot or a symbol.

use crate::tokens::{bare, last_segment, local};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, GenericArgument, GenericParam, Generics, Lifetime, Path, PathArguments, PathSegment,
    ReturnType, Token, Type, TypeParamBound,
    ext::IdentExt,
    parse::{Parse, ParseStream, discouraged::Speculative},
};

#[derive(Clone)]
pub struct Signature {
    pub unsafety: Option<Token![unsafe]>,
    pub lifetimes: Vec<Lifetime>,
    pub receiver: Option<Receiver>,
    pub parameters: Vec<Parameter>,
    /// The `...` after the parameters.
    pub variadic: Option<Span>,
    pub output: Option<Type>,
    is_constructor: bool,
}

#[derive(Clone)]
pub struct Receiver {
    pub lifetime: Option<Lifetime>,
    /// `self`, or the `this` of a raw receiver.
    pub self_token: Ident,
    /// It is `this: *mut Self`, so the method may free the object.
    pub is_raw: bool,
}

#[derive(Clone)]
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
        let mut variadic = None;
        while !list.is_empty() {
            if variadic.is_some() {
                return refuse(list.span(), "`...` ends the parameters; move this one before it");
            }
            variadic = parse_dots(&list)?;
            if variadic.is_none() {
                parameters.extend(Parameter::parse(&list, parameters.len())?);
            }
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
        Ok(Self {
            unsafety,
            lifetimes,
            receiver,
            parameters,
            variadic,
            output,
            is_constructor: false,
        })
    }
}

impl Signature {
    /// The parameter types and the result type, which for an object is its class.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let result = self.result_class().or(self.output.as_ref());
        self.parameters.iter().map(|parameter| &parameter.ty).chain(result)
    }

    /// The signature as a member of `class`, where it may turn out to be a constructor.
    pub fn within(mut self, class: &Type, is_marked_static: bool) -> Self {
        let is_own = |built: &PathSegment| {
            built.ident == "Self" || last_segment(class).is_some_and(|own| own.ident == built.ident)
        };
        self.is_constructor = self.receiver.is_none()
            && !is_marked_static
            && self
                .ctor_bound()
                .and_then(|(_, arguments)| last_segment(arguments.first()?))
                .is_some_and(is_own);
        self
    }

    /// What generated code calls the arguments for `...`.
    pub fn rest() -> Ident {
        local("arguments")
    }

    pub fn has_raw_receiver(&self) -> bool {
        self.receiver.as_ref().is_some_and(|receiver| receiver.is_raw)
    }

    /// Whether it is static, returns `impl Ctor<…>` of its own class, and is not marked `static`.
    pub fn is_constructor(&self) -> bool {
        self.is_constructor
    }

    /// The path and the type arguments of an `impl Ctor<…>` result.
    fn ctor_bound(&self) -> Option<(&Path, Vec<&Type>)> {
        let Type::ImplTrait(opaque) = bare(self.output.as_ref()?) else { return None };
        opaque.bounds.iter().find_map(|bound| {
            let TypeParamBound::Trait(bound) = bound else { return None };
            let last = bound.path.segments.last().filter(|last| last.ident == "Ctor")?;
            Some((&bound.path, type_arguments(last)?))
        })
    }

    /// The path of `Ctor` as written, and the class that a constructor or other function builds.
    pub fn built_class(&self) -> Option<(TokenStream, &Type)> {
        let (path, arguments) = self.ctor_bound()?;
        let (root, names) = (path.leading_colon, path.segments.iter().map(|it| &it.ident));
        let class = *arguments.first().filter(|_| arguments.len() == 1 || self.is_constructor)?;
        Some((quote!(#root #(#names)::*), class))
    }

    /// The class of the object that it returns by value.
    pub fn result_class(&self) -> Option<&Type> {
        self.built_class().filter(|_| !self.is_constructor).map(|(_, class)| class)
    }

    /// Whether it returns `impl Ctor<Class, Error>` without being a constructor.
    pub fn has_fallible_result(&self) -> bool {
        self.ctor_bound().is_some() && self.built_class().is_none()
    }

    /// Whether it takes or returns an object by value.
    pub fn has_objects(&self) -> bool {
        self.result_class().is_some() || self.parameters.iter().any(|it| it.class().is_some())
    }
}

/// The `T` of `ByValue<T>`.
pub fn by_value(ty: &Type) -> Option<&Type> {
    match type_arguments(last_segment(ty).filter(|last| last.ident == "ByValue")?)?[..] {
        [class] => Some(class),
        _ => None,
    }
}

/// `None` unless it has arguments in angle brackets, and all are types. `'_` says nothing, but
/// `rust_2018_idioms` asks for it.
fn type_arguments(segment: &PathSegment) -> Option<Vec<&Type>> {
    let PathArguments::AngleBracketed(list) = &segment.arguments else { return None };
    let is_elided = |it: &&_| matches!(it, GenericArgument::Lifetime(it) if it.ident == "_");
    let types = list.args.iter().skip_while(is_elided).map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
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
    /// Its class, if it is an object by value.
    pub fn class(&self) -> Option<&Type> {
        by_value(&self.ty)
    }

    /// `None` if `cfg` removed it.
    fn parse(list: ParseStream<'_>, index: usize) -> syn::Result<Option<Self>> {
        let attrs = list.call(Attribute::parse_outer)?;
        let mut pattern = TokenStream::new();
        while !list.peek(Token![:]) || list.peek(Token![::]) {
            if list.peek(Token![::]) {
                list.parse::<Token![::]>()?.to_tokens(&mut pattern);
            } else {
                list.parse::<TokenTree>()?.to_tokens(&mut pattern);
            }
        }
        list.parse::<Token![:]>()?;
        let ty = list.parse()?;
        if last_segment(&ty).is_some_and(|last| last.ident == "ByValue") && by_value(&ty).is_none()
        {
            let message =
                "write `ByValue<Class>`, without a lifetime: the object lives only for the call";
            return Err(syn::Error::new_spanned(ty, message));
        }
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

/// `...` or `name: ...`, if that comes next.
fn parse_dots(list: ParseStream<'_>) -> syn::Result<Option<Span>> {
    if list.peek2(Token![:]) && list.peek3(Token![...]) {
        list.parse::<TokenTree>()?;
        list.parse::<Token![:]>()?;
    }
    let Some(dots) = list.parse::<Option<Token![...]>>()? else { return Ok(None) };
    list.parse::<Option<Token![,]>>()?;
    Ok(Some(dots.spans[0]))
}
