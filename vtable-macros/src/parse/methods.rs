//! The block under `#[methods]`.

use super::{Kind, Method};
use crate::{
    cfg,
    errors::Errors,
    tokens::{as_group, is_ident, is_punct, keep_grouping, last_segment},
};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::{
    Attribute, Generics, Token, Type, Visibility,
    parse::{ParseStream, Parser},
};

pub struct Impl {
    pub attrs: Vec<Attribute>,
    pub generics: Generics,
    pub self_type: Type,
    pub methods: Vec<Method>,
    /// Constants and macro calls, untouched.
    pub other_items: TokenStream,
    contents: TokenStream,
}

impl Impl {
    /// Everything outside the braces.
    pub fn parse_header(item: TokenStream) -> syn::Result<Self> {
        const EXPECTED: &str = "`#[methods]` goes on the class's own `impl Name { … }` block";
        let parser = |input: ParseStream<'_>| {
            let attrs = input.call(Attribute::parse_outer)?;
            input
                .parse::<Token![impl]>()
                .map_err(|error| syn::Error::new(error.span(), EXPECTED))?;
            let mut generics: Generics = input.parse()?;
            let self_type: Type = input.parse()?;
            if input.peek(Token![for]) || last_segment(&self_type).is_none() {
                return Err(syn::Error::new_spanned(self_type, EXPECTED));
            }
            generics.where_clause = input.parse()?;
            let contents = input.parse::<Group>()?.stream();
            Ok(Self {
                attrs,
                generics,
                self_type,
                methods: Vec::new(),
                other_items: TokenStream::new(),
                contents,
            })
        };
        parser.parse2(item)
    }

    /// Keeps the items that it can read. `None` if the header is wrong.
    pub fn parse(item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let mut block = errors.keep(Self::parse_header(item))?;
        let contents: TokenStream =
            block.contents.clone().into_iter().flat_map(unwrap_items).collect();
        let parser = |input: ParseStream<'_>| {
            block.attrs.extend(
                input
                    .call(Attribute::parse_inner)?
                    .into_iter()
                    .map(|inner| Attribute { style: syn::AttrStyle::Outer, ..inner }),
            );
            while !input.is_empty() {
                block.parse_item(input, errors)?;
            }
            Ok(())
        };
        let parsed = parser.parse2(contents);
        errors.keep(parsed);
        Some(block)
    }

    /// Whether its `drop`, if it has one, has an empty body, and no attribute that may fill it.
    pub fn has_empty_destructor(&self) -> bool {
        const PASSIVE: [&str; 7] = ["allow", "cold", "deny", "doc", "expect", "inline", "warn"];
        let is_passive = |it: &Attribute| PASSIVE.iter().any(|name| it.path().is_ident(name));
        self.methods.iter().filter(|method| method.is_destructor()).all(|method| {
            method.body.as_ref().is_some_and(|body| body.stream().is_empty())
                && self.attrs.iter().chain(&method.attrs).all(is_passive)
        })
    }

    fn parse_item(&mut self, input: ParseStream<'_>, errors: &mut Errors) -> syn::Result<()> {
        let attrs = input.call(Attribute::parse_outer)?;
        let vis: Visibility = input.parse()?;
        let mut head: Vec<TokenTree> = Vec::new();
        // `Some` from the `fn` keyword on: the depth of angle brackets, where braces are no body.
        let mut angles: Option<usize> = None;
        let end = loop {
            let token: TokenTree = input.parse()?;
            let is_braced = as_group(&token, Delimiter::Brace).is_some();
            let is_constant = head.iter().any(|token| is_punct(token, ':'))
                && head.first().is_some_and(|first| is_ident(first, "const"));
            let follows_dash = matches!(head.last(), Some(TokenTree::Punct(dash)) if dash.as_char() == '-' && dash.spacing() == Spacing::Joint);
            match &mut angles {
                _ if is_punct(&token, ';') => break token,
                Some(0) if is_braced => break token,
                None if is_braced && !is_constant => break token,
                None if is_ident(&token, "fn") && !is_constant => angles = Some(0),
                Some(depth) if is_punct(&token, '<') => *depth += 1,
                Some(depth) if is_punct(&token, '>') && !follows_dash => {
                    *depth = depth.saturating_sub(1)
                }
                _ => {}
            }
            head.push(token);
        };
        if cfg::is_removed(&attrs) {
            return Ok(());
        }
        if angles.is_none() {
            let (marks, attrs): (Vec<_>, Vec<_>) =
                attrs.into_iter().partition(|attribute| Kind::of(attribute).is_some());
            for mark in marks {
                errors.on(mark, "this attribute is for a `fn` written out in the block; remove it");
            }
            self.other_items.extend(keep_grouping(quote!(#(#attrs)* #vis #(#head)* #end)));
        } else {
            let body = as_group(&end, Delimiter::Brace).cloned();
            let head = keep_grouping(head.into_iter().collect()).into_iter().collect();
            self.methods.push(Method::parse(attrs, vis, head, body, &self.self_type, errors)?);
        }
        Ok(())
    }
}

/// Opens the invisible group around an `$item` or `$block` fragment.
fn unwrap_items(token: TokenTree) -> Vec<TokenTree> {
    let inner: Vec<_> = as_group(&token, Delimiter::None)
        .into_iter()
        .flat_map(Group::stream)
        .flat_map(unwrap_items)
        .collect();
    let is_item = inner
        .last()
        .is_some_and(|last| is_punct(last, ';') || as_group(last, Delimiter::Brace).is_some());
    if is_item { inner } else { vec![token] }
}

#[cfg(test)]
mod tests {
    use super::{Errors, Impl};

    #[test]
    fn a_destructor_under_an_attribute_macro_is_not_empty() {
        let is_empty = |text: &str| {
            let block = Impl::parse(text.parse().unwrap(), &mut Errors::default());
            block.unwrap().has_empty_destructor()
        };
        assert!(is_empty("impl A { /** Nothing. */ #[virt] #[inline] fn drop(&self) {} }"));
        assert!(is_empty("#[traced] impl A { #[traced] fn other(&self) {} }"));
        assert!(!is_empty("impl A { #[virt] #[traced] fn drop(&self) {} }"));
        assert!(!is_empty("#[traced] impl A { fn drop(&self) {} }"));
    }
}
