//! The numbers and addresses that a partial class states.

use crate::{
    errors::Errors,
    tokens::{as_group, is_ident, is_punct, keep_grouping, unwrapped},
};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::{Attribute, Meta};

/// `EXPRESSION` or `resolve(EXPRESSION)`.
#[derive(Clone)]
pub struct Stated {
    pub expression: TokenStream,
    /// Whether the expression runs with the program.
    pub is_resolved: bool,
    pub span: Span,
}

/// What an option takes.
#[derive(Clone, Copy)]
pub enum Takes {
    Constant,
    Number,
    Address,
}

impl Stated {
    /// The `= value` after an option's key.
    pub fn assigned(
        key: &Ident,
        value: &TokenStream,
        takes: Takes,
        errors: &mut Errors,
    ) -> Option<Self> {
        Self::parse(key, after_equals(value), takes, errors)
    }

    /// The same for one address, or several in brackets.
    pub fn addresses(key: &Ident, value: &TokenStream, errors: &mut Errors) -> Vec<Self> {
        let value = after_equals(value);
        let list = match &unwrapped(value.clone())[..] {
            [list] => as_group(list, Delimiter::Bracket).map(|list| list.stream()),
            _ => None,
        };
        let tokens: Vec<_> = list.unwrap_or(value).into_iter().collect();
        let mut items: Vec<_> = tokens.split(|token| is_punct(token, ',')).collect();
        items.pop_if(|last| last.is_empty() && !tokens.is_empty());
        let parse = |item: &[TokenTree]| {
            Self::parse(key, item.iter().cloned().collect(), Takes::Address, errors)
        };
        items.into_iter().filter_map(parse).collect()
    }

    /// The offset in `#[at(…)]`.
    pub fn offset(attribute: &Attribute, errors: &mut Errors) -> Option<Self> {
        let offset = match &attribute.meta {
            Meta::List(list) => Self::new(list.tokens.clone()).filter(|it| !it.is_resolved),
            _ => None,
        };
        if offset.is_none() {
            errors.on(&attribute.meta, "write `#[at(0x40)]`, with a constant offset");
        }
        offset
    }

    fn parse(key: &Ident, value: TokenStream, takes: Takes, errors: &mut Errors) -> Option<Self> {
        let example = match (takes, Self::new(value)) {
            (Takes::Number, Some(value)) => return Some(value),
            (Takes::Constant, Some(value)) if !value.is_resolved => return Some(value),
            (Takes::Address, Some(value)) if value.is_resolved => return Some(value),
            (Takes::Constant, _) => "N`, with a constant",
            (Takes::Number, _) => "N`, with a constant or `resolve(expression)`",
            (Takes::Address, _) => "resolve(expression)`, which finds the address at run time",
        };
        errors.on(key, format!("write `{key} = {example}"));
        None
    }

    fn new(value: TokenStream) -> Option<Self> {
        let tokens = unwrapped(value.clone());
        let call = match &tokens[..] {
            [name, call] if is_ident(name, "resolve") => as_group(call, Delimiter::Parenthesis),
            _ => None,
        };
        let expression = keep_grouping(call.map_or(value, |call| call.stream()));
        let span = expression.clone().into_iter().next()?.span();
        Some(Self { expression, is_resolved: call.is_some(), span })
    }
}

fn after_equals(value: &TokenStream) -> TokenStream {
    let mut tokens = value.clone().into_iter();
    let has_equals = tokens.next().is_some_and(|first| is_punct(&first, '='));
    tokens.filter(|_| has_equals).collect()
}

/// The options of `#[class]` that make it partial.
#[derive(Default)]
pub struct PartialOptions {
    /// The first of them.
    pub span: Option<Span>,
    pub size: Option<Stated>,
    pub slots: Option<Stated>,
    pub tables: Vec<Stated>,
    pub is_zeroed: bool,
}
