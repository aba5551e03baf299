//! Lets `ctor!` inside `#[methods]` know its class.

use crate::{
    parse::Struct,
    tokens::{as_group, is_ident, is_punct, refill},
};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;

/// Tells each `ctor!(Self { … })` in a method's body what members the class has. `None` if that
/// changes nothing.
///
/// rustc forgets the grouping of a `macro_rules!` fragment among tokens that were put together anew,
/// so only the groups around such a call are rebuilt, and none that holds a longer fragment.
pub fn supply_members(body: &Group, class: &Struct, members: &TokenStream) -> Option<Group> {
    let mut tokens: Vec<_> = body.stream().into_iter().collect();
    let is_fragment = |token| {
        as_group(token, Delimiter::None)
            .is_some_and(|group| group.stream().into_iter().nth(1).is_some())
    };
    if tokens.iter().any(is_fragment) {
        return None;
    }
    let mut is_changed = false;
    for index in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[index] else { continue };
        let nested = supply_members(group, class, members);
        let is_ctor = matches!(&tokens[..index], [.., name, bang] if is_punct(bang, '!') && is_ident(name, "ctor"));
        let supplied = is_ctor
            .then(|| with_members(nested.as_ref().unwrap_or(group), class, members))
            .flatten();
        if let Some(replacement) = supplied.or(nested) {
            (tokens[index], is_changed) = (replacement.into(), true);
        }
    }
    is_changed.then(|| refill(body, tokens.into_iter().collect()))
}

fn with_members(arguments: &Group, class: &Struct, members: &TokenStream) -> Option<Group> {
    let [TokenTree::Ident(name), entries] = &arguments.stream().into_iter().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_own =
        (name == "Self" || *name == class.ident) && as_group(entries, Delimiter::Brace).is_some();
    // The bare name of a generic class is not a type.
    let name = if class.is_template() { Ident::new("Self", name.span()) } else { name.clone() };
    is_own.then(|| refill(arguments, quote!(@members #members #name #entries)))
}
