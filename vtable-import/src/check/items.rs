//! Splits Rust source into items.
//!
//! It walks tokens, since a method without a body is not Rust to a parser.

use super::tokens::{group, is_punct, name};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::collections::BTreeMap;
use syn::{
    Generics,
    parse::{ParseStream, Parser},
};

/// The options of each attribute, with their values. That of `#[name = "value"]` has no name, and
/// those of `cfg` are its whole conditions.
pub type Attributes = BTreeMap<String, BTreeMap<String, String>>;

/// An item, a field or a parameter.
pub struct Item {
    pub attributes: Attributes,
    pub tokens: Vec<TokenTree>,
}

impl Item {
    pub fn name_after(&self, keyword: &str) -> Option<String> {
        let at = self
            .tokens
            .iter()
            .position(|token| matches!(token, TokenTree::Ident(it) if it == keyword))?;
        self.tokens[at + 1..].iter().find_map(name)
    }

    /// The names outside angle brackets.
    pub fn words(&self) -> Vec<String> {
        let mut depth = 0_usize;
        let word = |token| {
            depth += usize::from(is_punct(token, '<'));
            depth = depth.saturating_sub(usize::from(is_punct(token, '>')));
            name(token).filter(|_| depth == 0)
        };
        self.tokens.iter().filter_map(word).collect()
    }

    pub fn body(&self) -> Option<TokenStream> {
        group(self.tokens.last()?, Delimiter::Brace).map(Group::stream)
    }

    pub fn is_public(&self) -> bool {
        self.tokens.first().and_then(name).is_some_and(|first| first == "pub")
    }

    /// Whether the top of the file may name it, if it lies so many modules down.
    pub fn is_visible(&self, depth: usize) -> bool {
        let limit = self.tokens.get(1).and_then(|it| group(it, Delimiter::Parenthesis));
        match limit.map(|it| it.stream().to_string()).as_deref() {
            _ if depth == 0 => true,
            Some("self") => false,
            Some("super") => depth == 1,
            _ => self.is_public(),
        }
    }

    /// Whether it has a type or constant parameter without a default.
    pub fn needs_arguments(&self) -> bool {
        let list = self.tokens.iter().skip_while(|token| !is_punct(token, '<'));
        let read = |input: ParseStream<'_>| {
            Ok((input.parse::<Generics>()?, input.parse::<TokenStream>()?))
        };
        read.parse2(list.cloned().collect()).is_ok_and(|(generics, _)| {
            generics.type_params().any(|it| it.default.is_none())
                || generics.const_params().any(|it| it.default.is_none())
        })
    }

    /// The type of a tuple struct's field.
    pub fn without_visibility(&self) -> String {
        let is_limited = self.tokens.get(1).and_then(|it| group(it, Delimiter::Parenthesis));
        let length = if self.is_public() { 1 + usize::from(is_limited.is_some()) } else { 0 };
        TokenStream::from_iter(self.tokens[length..].iter().cloned()).to_string()
    }

    /// The text after the first `punct`.
    pub fn after(&self, punct: char) -> Option<String> {
        let at = self.tokens.iter().position(|token| is_punct(token, punct))?;
        Some(TokenStream::from_iter(self.tokens[at + 1..].iter().cloned()).to_string())
    }

    /// The two sides of `name: Type`.
    pub fn typed(&self) -> Option<(String, String)> {
        let before = self.tokens.iter().take_while(|token| !is_punct(token, ':'));
        Some((before.filter_map(name).last()?, self.after(':')?))
    }
}

/// Splits at `separator` outside angle brackets. With `;`, a block also ends an item. Leaves out
/// what `cfg(false)` does.
pub fn items(stream: TokenStream, separator: char) -> Vec<Item> {
    let (mut items, mut depth) = (Vec::new(), 0_usize);
    let (mut attributes, mut tokens) = (Attributes::new(), Vec::<TokenTree>::new());
    // An inner `cfg` holds for every item.
    let mut common = Attributes::new();
    for token in stream {
        let follows = |punct| tokens.last().is_some_and(|last| is_punct(last, punct));
        if let Some(inner) = group(&token, Delimiter::Bracket)
            && matches!(&tokens[..], [hash, bang] if is_punct(hash, '#') && is_punct(bang, '!'))
        {
            common.extend(read_attribute(inner.stream()).filter(|it| it.0 == "cfg"));
            attributes.clone_from(&common);
            tokens.clear();
            continue;
        }
        if let Some(attribute) = group(&token, Delimiter::Bracket).filter(|_| follows('#')) {
            if let Some((name, options)) = read_attribute(attribute.stream()) {
                attributes.entry(name).or_default().extend(options);
            }
            tokens.pop();
            continue;
        }
        // In a value, such as `A = 1 << 2`, only `::<` opens a bracket.
        let is_value = || depth == 0 && !follows(':') && tokens.iter().any(|it| is_punct(it, '='));
        depth += usize::from(separator == ',' && is_punct(&token, '<') && !is_value());
        depth = depth.saturating_sub(usize::from(is_punct(&token, '>') && !follows('-')));
        let is_separator = depth == 0 && is_punct(&token, separator);
        let is_end =
            is_separator || (separator == ';' && group(&token, Delimiter::Brace).is_some());
        tokens.extend((!is_separator).then_some(token));
        if is_end {
            items.push(Item {
                attributes: std::mem::replace(&mut attributes, common.clone()),
                tokens: std::mem::take(&mut tokens),
            });
        }
    }
    items.extend((!tokens.is_empty()).then_some(Item { attributes, tokens }));
    items.retain(|item| item.attributes.get("cfg").is_none_or(|it| !it.contains_key("false")));
    items
}

fn read_attribute(stream: TokenStream) -> Option<(String, BTreeMap<String, String>)> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let value = |tokens: &[TokenTree]| match syn::parse2(tokens.iter().skip(2).cloned().collect()) {
        Ok(syn::Lit::Str(text)) => text.value(),
        Ok(syn::Lit::Int(number)) => number.base10_digits().into(),
        _ => String::new(),
    };
    let attribute = tokens.iter().rev().find_map(name)?;
    let options = match group(tokens.last()?, Delimiter::Parenthesis) {
        Some(list) if attribute == "cfg" => [(list.stream().to_string(), String::new())].into(),
        Some(list) => {
            let option = |item: Item| Some((name(item.tokens.first()?)?, value(&item.tokens)));
            items(list.stream(), ',').into_iter().filter_map(option).collect()
        }
        None => BTreeMap::from([(String::new(), value(&tokens))]),
    };
    Some((attribute, options))
}
