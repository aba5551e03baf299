//! Passes a class from `#[class]` through its bases' macros to its expansion.

mod export;
mod fallback;
mod links;
mod plain;
pub mod shadow;
mod stub;

pub use links::carrier_of;

use crate::{
    cfg,
    errors::Errors,
    expand, interface,
    model::Model,
    parse::{ClassOptions, Impl, Mode, Request, Struct},
    tokens::{as_group, hash, keep_grouping, last_segment},
};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// `#[class]`.
pub fn class(options: TokenStream, item: TokenStream) -> TokenStream {
    let runtime = ClassOptions::parse(options.clone(), &mut Errors::default()).runtime;
    let item = keep_grouping(item);
    let input = quote!((#options) #item);
    cfg::ask(&runtime, unique_id(&item), "class", &input).unwrap_or_else(|| declare(options, item))
}

/// Continues after `cfg` has been evaluated, or with a fallback.
pub fn resume(question: TokenStream) -> syn::Result<TokenStream> {
    let (stage, input) = cfg::answer(question)?;
    let mut tokens = input.clone().into_iter();
    Ok(match (&*stage, tokens.next()) {
        ("class", Some(TokenTree::Group(options))) => declare(options.stream(), tokens.collect()),
        ("emit", Some(TokenTree::Group(items))) => items.stream(),
        ("stub", Some(TokenTree::Group(error))) => stub::block(error.stream(), tokens.collect()),
        _ => finish(input),
    })
}

/// A number that no other class in the program has, and that edits elsewhere rarely change.
pub fn unique_id(item: &TokenStream) -> u64 {
    // One `macro_rules!` can make the same tokens at the same position in two modules. Only the
    // expansion's syntax context differs then, and only `Debug` shows it.
    let site = format!("{:?}", Span::call_site());
    let context = site.split(" bytes").next();
    let package = ["CARGO_CRATE_NAME", "CARGO_BIN_NAME", "CARGO_PKG_VERSION"]
        .map(|name| std::env::var(name).ok());
    hash((package, proc_macro::Span::call_site().file(), context, item.to_string()))
}

fn declare(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let id = unique_id(&item);
    let parsed_options = ClassOptions::parse(options.clone(), &mut errors);
    let runtime = &parsed_options.runtime;
    let Some(class) = Struct::parse(item.clone(), &mut errors) else {
        let link = syn::parse2::<syn::DeriveInput>(item.clone())
            .map(|refused| links::from_refused(runtime, id, &refused.ident, errors.take_latest()))
            .unwrap_or_default();
        return quote!(#errors #item #link);
    };
    class.check_options(&parsed_options, &mut errors);
    let structure = expand::structure(&class, runtime, parsed_options.is_extern);
    let link = links::from_struct(runtime, id, &class, &quote!((#options) { #item }));
    quote!(#errors #structure #link)
}

/// `#[methods]`.
pub fn methods(options: TokenStream, item: TokenStream) -> TokenStream {
    if plain::is_wanted(&options) {
        return plain::methods(options, item).unwrap_or_else(syn::Error::into_compile_error);
    }
    let mut errors = Errors::default();
    if !options.is_empty() {
        errors.on(options, "`#[methods]` takes no options; put them in `#[class(…)]`");
    }
    let header = errors.keep(Impl::parse_header(item.clone()));
    match header.as_ref().and_then(|header| last_segment(&header.self_type)) {
        Some(class) => {
            let id = unique_id(&class.ident.to_token_stream());
            let link = links::from_methods(id, &class.ident, &item);
            quote!(#errors #link)
        }
        None => quote!(#errors #item),
    }
}

/// The last link: the bases have added their summaries, or one of them never will.
pub fn finish(input: TokenStream) -> TokenStream {
    let first = input.clone().into_iter().next();
    if first.is_some_and(|first| as_group(&first, Delimiter::Bracket).is_some()) {
        // A call of a link that `fallback::stand_in` replaced.
        return TokenStream::new();
    }
    let mut errors = Errors::default();
    let request: Request = match syn::parse2(input.clone()) {
        Ok(request) => request,
        Err(error) => return error.into_compile_error(),
    };
    if let Some(question) = cfg::ask(&request.runtime, request.id, "methods", &input) {
        return question;
    }
    if request.mode == Mode::Shadow {
        return shadow::finish(request);
    }
    if request.mode == Mode::Export {
        return export::finish(request);
    }
    let again = export::repeat(&request);
    let (answers, has_methods) = (request.carried.len(), !request.methods.is_empty());
    let Some(model) = Model::new(request, &mut errors) else {
        return errors.into_token_stream();
    };
    let expansion = expand::class(&model);
    // After a fallback the subclasses may have taken theirs, and a carrier would expand them twice.
    let last = if answers < model.class.bases.len() {
        Some(links::instead_of_base(&model, answers))
    } else {
        has_methods.then(|| links::carrier(&model))
    };
    let (flags, is_class) = (model.own().flags, model.mode == Mode::Class);
    let symbols = again
        .filter(|_| flags.is_exported && !flags.is_broken && errors.is_empty())
        .map(|again| export::start(&model, &again));
    let description =
        (is_class && interface::is_description_wanted()).then(|| interface::describe_class(&model));
    quote!(#errors #expansion #last #symbols #description)
}
