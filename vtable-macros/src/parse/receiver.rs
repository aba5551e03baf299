//! Holds every method to `&self`.

use crate::{
    errors::Errors,
    tokens::{is_ident, is_punct, refill, unwrapped},
};
use proc_macro2::{Delimiter, TokenTree};
use quote::quote;

/// Whether the receiver, if there is one, is a shared reference. Any other becomes one.
pub fn check(head: &mut [TokenTree], errors: &mut Errors) -> bool {
    let mut angles = 0_i32;
    let is_parameter_list = |index: &usize| {
        let follows_dash = *index > 0 && is_punct(&head[index - 1], '-');
        angles += i32::from(is_punct(&head[*index], '<'))
            - i32::from(is_punct(&head[*index], '>') && !follows_dash);
        angles == 0
            && matches!(&head[*index], TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
    };
    let Some(at) = (0..head.len()).find(is_parameter_list) else { return true };
    let TokenTree::Group(list) = &head[at] else { return true };
    let tokens: Vec<_> =
        list.stream().into_iter().flat_map(|token| unwrapped(token.into())).collect();
    let (first, rest) = tokens
        .split_at(tokens.iter().position(|token| is_punct(token, ',')).unwrap_or(tokens.len()));
    let pattern = first.split(|token| is_punct(token, ':')).next().unwrap_or_default();
    let Some(self_token) = pattern.last().filter(|last| is_ident(last, "self")) else {
        return true;
    };
    let reference = first.get(pattern.len() + 1..).unwrap_or(first);
    let is_shared = reference.first().is_some_and(|first| is_punct(first, '&'))
        && !reference.iter().any(|token| is_ident(token, "mut"));
    if !is_shared {
        errors.on(quote!(#(#first)*), "methods take `&self`, because C++ may call the object again at any time; keep what changes in a `Cell` or `RefCell`");
    }
    if !is_shared || first.len() > pattern.len() {
        let lifetime = reference.iter().skip_while(|token| !is_punct(token, '\'')).take(2);
        head[at] = refill(list, quote!(& #(#lifetime)* #self_token #(#rest)*)).into();
    }
    is_shared
}
