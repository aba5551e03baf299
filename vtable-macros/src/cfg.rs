//! Evaluates `cfg` and `cfg_attr` on members.
//!
//! An attribute macro sees members before rustc removes any, and a derive sees them after. So each
//! predicate goes on a variant of a throwaway enum, and a derive on it resumes the expansion.

use crate::tokens::{as_group, is_ident, is_punct, refill, unwrapped};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput};

/// If the members that end `input` have predicates, the enum that evaluates them.
pub fn ask(
    runtime: &TokenStream,
    id: u64,
    stage: &str,
    input: &TokenStream,
) -> Option<TokenStream> {
    let mut predicates = Vec::new();
    rewrite_members(input.clone(), &mut |predicate| {
        predicates.push(predicate);
        true
    });
    if predicates.is_empty() {
        return None;
    }
    let name = format_ident!("__Cfg_{stage}_{id:016x}");
    let stage = format_ident!("{stage}");
    let variants = (0..predicates.len()).map(variant);
    Some(quote! {
        #[derive(#runtime::__private::Configure)]
        #[resume(#stage #input)]
        #[allow(dead_code, non_camel_case_types)]
        enum #name { #(#[cfg(#predicates)] #variants,)* }
    })
}

/// The stage that asked, and its input with every predicate resolved.
pub fn answer(question: TokenStream) -> syn::Result<(String, TokenStream)> {
    let question: DeriveInput = syn::parse2(question)?;
    let resume = question.attrs.iter().find(|attribute| attribute.path().is_ident("resume"));
    let (Some(resume), Data::Enum(data)) = (resume, &question.data) else {
        return Err(syn::Error::new(
            question.ident.span(),
            "only `#[class]` and `#[methods]` may use this derive",
        ));
    };
    let mut input = resume.meta.require_list()?.tokens.clone().into_iter();
    let stage = input.next().map(|stage| stage.to_string()).unwrap_or_default();
    let mut kept = data.variants.iter().peekable();
    let mut asked = (0..).map(variant);
    let mut evaluate = |_| {
        let name = asked.next();
        kept.next_if(|variant| Some(&variant.ident) == name.as_ref()).is_some()
    };
    Ok((stage, rewrite_members(input.collect(), &mut evaluate)))
}

/// Whether evaluation found that the member with these attributes does not exist.
pub fn is_removed(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
}

fn variant(index: usize) -> syn::Ident {
    format_ident!("P{index}")
}

type Evaluate<'a> = &'a mut dyn FnMut(TokenStream) -> bool;

fn rewrite_members(input: TokenStream, evaluate: Evaluate<'_>) -> TokenStream {
    let mut tokens: Vec<_> = input.into_iter().collect();
    if let Some(last) = tokens.last_mut()
        && let Some(members) = as_group(last, Delimiter::Brace)
    {
        *last = rewrite(members, evaluate);
    }
    tokens.into_iter().collect()
}

/// Leaves `#[cfg(false)]` on what does not exist and no other predicate. Bodies stay as they are.
fn rewrite(group: &Group, evaluate: Evaluate<'_>) -> TokenTree {
    let mut result = TokenStream::new();
    let mut tokens = group.stream().into_iter().peekable();
    while let Some(token) = tokens.next() {
        if is_punct(&token, '#')
            && let Some(TokenTree::Group(attribute)) =
                tokens.next_if(|next| as_group(next, Delimiter::Bracket).is_some())
        {
            for meta in resolve(attribute.stream(), evaluate) {
                result.extend([token.clone(), refill(&attribute, meta).into()]);
            }
        } else if let Some(inner) =
            as_group(&token, Delimiter::Parenthesis).or(as_group(&token, Delimiter::None))
        {
            result.extend([rewrite(inner, evaluate)]);
        } else {
            result.extend([token]);
        }
    }
    refill(group, result).into()
}

/// The attributes that one stands for. It asks the same questions whatever the answers.
fn resolve(meta: TokenStream, evaluate: Evaluate<'_>) -> Vec<TokenStream> {
    match &unwrapped(meta.clone())[..] {
        [name, TokenTree::Group(predicate)]
            if is_ident(name, "cfg") && predicate.stream().to_string() != "false" =>
        {
            if evaluate(predicate.stream()) { Vec::new() } else { vec![quote!(cfg(false))] }
        }
        [name, TokenTree::Group(arguments)] if is_ident(name, "cfg_attr") => {
            let arguments: Vec<_> = arguments.stream().into_iter().collect();
            let mut parts = arguments
                .split(|token| is_punct(token, ','))
                .map(|part| part.iter().cloned().collect::<TokenStream>());
            let applies = evaluate(parts.next().unwrap_or_default());
            let inner: Vec<_> = parts
                .filter(|part| !part.is_empty())
                .flat_map(|part| resolve(part, evaluate))
                .collect();
            if applies { inner } else { Vec::new() }
        }
        _ => vec![meta],
    }
}
