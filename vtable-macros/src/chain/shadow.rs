//! Passes a `#[shadow]` block through the macro of the class that it names.

use super::{links, unique_id};
use crate::{
    errors::Errors,
    expand,
    model::Model,
    parse::{ClassOptions, Impl, Mode, Request},
    tokens::{is_ident, last_segment, macro_path},
};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{
    Token, Type,
    parse::{ParseStream, Parser},
};

/// The class, and what follows it.
fn split(options: TokenStream) -> Option<(Type, TokenStream)> {
    let parser = |input: ParseStream<'_>| {
        let (class, comma) = (input.parse()?, input.parse::<Option<Token![,]>>()?);
        Ok((class, comma.is_some() || input.is_empty(), input.parse::<TokenStream>()?))
    };
    let (class, is_separated, rest) = parser.parse2(options).ok()?;
    let is_known = rest.clone().into_iter().next().is_none_or(|first| is_ident(&first, "crate"));
    (is_separated && is_known && last_segment(&class).is_some()).then_some((class, rest))
}

/// `#[shadow]`.
pub fn start(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some((class, rest)) = split(options) else {
        errors.at(Span::call_site(), "name the class to override, as in `#[shadow(Widget)]`");
        return quote!(#errors);
    };
    if Impl::parse_header(item.clone()).is_err() {
        errors.at(Span::call_site(), "`#[shadow]` goes on an `impl State { … }` block");
        return quote!(#errors #item);
    }
    let runtime = ClassOptions::parse(rest, &mut errors).runtime;
    let (mode, id) = (Mode::Shadow, unique_id(&quote!(#class #item)));
    let request = quote!(#mode #id (#class) {} #item);
    let chain = links::call_in_turn(&runtime, id, &[macro_path(&class)], &request);
    quote!(#errors #chain)
}

/// The last link.
pub fn finish(request: Request) -> TokenStream {
    let mut errors = Errors::default();
    let class: Option<Type> = errors.keep(syn::parse2(request.options.clone()));
    let (Some(class), Some(block)) = (class, Impl::parse(request.methods.clone(), &mut errors))
    else {
        return quote!(#errors);
    };
    let (runtime, id) = (request.runtime.clone(), request.id);
    let stand_in =
        request.carried.is_empty().then(|| links::instead_of(&runtime, id, 0, &macro_path(&class)));
    let Some(model) = Model::of_carried(request, &class, block) else {
        errors.on(&class, "only the methods of a `#[class]` can be shadowed; name one here");
        return quote!(#errors #stand_in);
    };
    let expansion = expand::shadow(model, &class, &mut errors);
    quote!(#errors #expansion)
}
