//! Passes a class from `#[class]` through its bases' macros to its expansion.

use crate::{
    cfg,
    errors::Errors,
    expand,
    model::Model,
    parse::{ClassOptions, Impl, Mode, Request, Struct},
    tokens::{hash, last_segment, name_of},
};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Visibility;

/// `#[class]`.
pub fn class(options: TokenStream, item: TokenStream) -> TokenStream {
    let runtime = ClassOptions::parse(options.clone(), &mut Errors::default()).runtime;
    let input = quote!((#options) #item);
    cfg::ask(&runtime, unique_id(&item), "class", &input).unwrap_or_else(|| declare(options, item))
}

/// Continues after `cfg` has been evaluated.
pub fn resume(question: TokenStream) -> syn::Result<TokenStream> {
    let (stage, input) = cfg::answer(question)?;
    let mut tokens = input.clone().into_iter();
    Ok(match (&*stage, tokens.next()) {
        ("class", Some(TokenTree::Group(options))) => declare(options.stream(), tokens.collect()),
        _ => finish(input),
    })
}

/// A number that no other class in the program has, and that edits elsewhere rarely change.
pub fn unique_id(item: &TokenStream) -> u64 {
    // One `macro_rules!` can make the same tokens at the same position in two modules. Only the
    // expansion's syntax context differs then, and only `Debug` shows it.
    let site = format!("{:?}", Span::call_site());
    let context = site.split(" bytes").next();
    let package = ["CARGO_CRATE_NAME", "CARGO_PKG_VERSION"].map(|name| std::env::var(name).ok());
    hash((package, proc_macro::Span::call_site().file(), context, item.to_string()))
}

/// rustc's "cannot find macro" shows this name, so it says what to do.
fn struct_macro(class: &Ident) -> Ident {
    format_ident!(
        "__{}_needs_the_class_attribute_in_this_module",
        name_of(class),
        span = class.span()
    )
}

/// An attribute that exists once the bases have answered, and then discards the fallback.
fn gate(class: &Ident) -> Ident {
    format_ident!("__{}_needs_bases_that_are_complete_classes", name_of(class), span = class.span())
}

fn declare(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let id = unique_id(&item);
    let parsed_options = ClassOptions::parse(options.clone(), &mut errors);
    let runtime = &parsed_options.runtime;
    let class = match Struct::parse(item.clone(), &mut errors) {
        Ok(class) => class,
        Err(error) => {
            let error = error.into_compile_error();
            return quote!(#error #item);
        }
    };
    class.check_options(&parsed_options, &mut errors);
    let structure = expand::structure(&class, runtime);

    let last = quote!(#runtime::__private::with_target);
    let request = |mode: Mode| quote!(#mode #id (#options) { #item } $($methods)*);
    let (complete, unresolved) = (request(Mode::Class), request(Mode::Unresolved));
    let calls = match &class.bases.iter().map(|base| base.macro_path()).collect::<Vec<_>>()[..] {
        [] => quote!(#last! { [] #complete }),
        [first, rest @ ..] => {
            let gate = gate(&class.ident);
            quote! {
                #first! { [#([#rest])* [#last]] #complete }
                #[#gate]
                const _: () = { #last! { [] #unresolved } };
            }
        }
    };
    let (hidden, alias) = (format_ident!("__struct_{id:016x}"), struct_macro(&class.ident));
    quote! {
        #errors
        #structure
        macro_rules! #hidden { ($($methods:tt)*) => { #calls } }
        #[allow(unused_imports, clippy::single_component_path_imports)]
        use #hidden as #alias;
    }
}

/// `#[methods]`.
pub fn methods(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    if !options.is_empty() {
        errors.on(options, "`#[methods]` takes no options; put them in `#[class(…)]`");
    }
    let header = errors.keep(Impl::parse_header(item.clone()));
    match header.as_ref().and_then(|header| last_segment(&header.self_type)) {
        Some(class) => {
            let name = struct_macro(&class.ident);
            quote!(#errors #name! { #item })
        }
        None => quote!(#errors #item),
    }
}

/// The last link: all bases have added their summaries.
pub fn finish(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let request: Request = match syn::parse2(input.clone()) {
        Ok(request) => request,
        Err(error) => return error.into_compile_error(),
    };
    if let Some(question) = cfg::ask(&request.runtime, request.id, "methods", &input) {
        return question;
    }
    let model = match Model::new(request, &mut errors) {
        Ok(model) => model,
        Err(error) => return error.into_compile_error(),
    };
    let expansion = expand::class(&model);
    // If the bases answered after all, a carrier here would let subclasses expand twice.
    let links = (model.mode != Mode::Unresolved).then(|| links(&model));
    quote!(#errors #expansion #links)
}

/// The carrier, a macro under the class's own name that tells subclasses about it; and the gate.
fn links(model: &Model) -> TokenStream {
    let Struct { vis, ident, bases, .. } = &model.class;
    let runtime = &model.runtime;
    let hidden = format_ident!("__class_{}_{:016x}", name_of(ident), model.own().id);
    let summaries = model.ancestry.encode();
    let export = matches!(vis, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let gate = (!bases.is_empty()).then(|| gate(ident)).into_iter();
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions)]
        #export
        macro_rules! #hidden {
            ([[$($next:tt)*] $($chain:tt)*] $($input:tt)*) => { $($next)*! { [$($chain)*] #summaries $($input)* } };
        }
        #[doc(hidden)]
        #[allow(unused_imports, clippy::single_component_path_imports)]
        #vis use #hidden as #ident;
        #(use #runtime::discard as #gate;)*
    }
}
