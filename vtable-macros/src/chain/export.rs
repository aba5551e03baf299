//! The second chain of an exported class, through the macros of the types in its signatures.
//!
//! It starts once the class has its own carrier, so two classes may mention each other.

use super::links;
use crate::{
    errors::Errors,
    expand,
    interface::{self, Lookup},
    model::Model,
    parse::{Mode, Request},
    tokens::{find_ident, hash},
};
use proc_macro2::TokenStream;
use quote::quote;

/// The request again, with what the bases have said, if it may be needed.
pub fn repeat(request: &Request) -> Option<TokenStream> {
    let Request { id, options, structure, methods, .. } = request;
    let (carried, mode) = (request.carried.iter().rev(), Mode::Export);
    find_ident(options.clone(), &|it| it == "export")
        .map(|_| quote!(#(#carried)* #mode #id (#options) { #structure } #methods))
}

/// Names the gates, which must differ from those of the bases.
fn chain_id(model: &Model) -> u64 {
    hash((model.own().id, "export"))
}

/// The symbols of a correct class, or the calls that will lead to them.
pub fn start(model: &Model, request: &TokenStream) -> TokenStream {
    let (mut lookup, mut errors) = (Lookup::new(model, None), Errors::default());
    interface::check_ancestors(model, &mut errors);
    let declarations = interface::declarations(model, &mut lookup, &mut errors);
    let Lookup { questions, errors: unnamed, .. } = lookup;
    if !errors.is_empty() || !unnamed.is_empty() {
        quote!(#errors #unnamed)
    } else if questions.is_empty() {
        expand::symbols(model, &declarations)
    } else {
        links::call_in_turn(&model.public, chain_id(model), &questions, request)
    }
}

/// The last link.
pub fn finish(mut request: Request) -> TokenStream {
    let carried = request.carried.clone();
    request.mode = Mode::Class;
    let Some(model) = Model::new(request, &mut Errors::default()) else { return quote!() };
    let answers = &carried[model.bases.len()..];
    let mut lookup = Lookup::new(&model, Some(answers));
    let declarations = interface::declarations(&model, &mut lookup, &mut Errors::default());
    let Lookup { questions, errors, .. } = lookup;
    if errors.is_empty() {
        return expand::symbols(&model, &declarations);
    }
    let silent = questions.get(answers.len());
    let stand_in =
        silent.map(|it| links::instead_of(&model.public, chain_id(&model), answers.len(), it));
    quote!(#errors #stand_in)
}
