//! Reads the hand-written classes of a Rust file.
//!
//! It walks tokens, since a method without a body is not Rust to a parser.

use super::tokens::{group, is_punct, name};
use crate::error::{Error, Result};
use proc_macro2::{Delimiter, Group, LexError, LineColumn, TokenStream, TokenTree};
use std::{collections::BTreeMap, fs, path::Path};
use vtable_abi::Target;

pub struct Class {
    /// From the top of the file.
    pub path: String,
    pub cpp_name: String,
    pub is_plain: bool,
    /// Whether it leaves gaps on purpose.
    pub is_partial: bool,
    /// Those of its `#[class]`. A value that is no literal is empty.
    pub options: BTreeMap<String, String>,
    /// Each field, and whether it is a virtual base.
    pub bases: Vec<(String, bool)>,
    pub fields: Vec<String>,
    pub methods: Vec<Method>,
}

pub struct Method {
    pub name: String,
    pub is_public: bool,
    pub has_receiver: bool,
    pub attributes: Attributes,
    /// The type of each parameter after the receiver.
    pub parameters: Vec<String>,
    pub result: Option<String>,
}

/// The options of each attribute, with their values. That of `#[name = "value"]` has no name.
pub type Attributes = BTreeMap<String, BTreeMap<String, String>>;

/// Those that the file has on this target.
pub fn classes(file: &Path, target: Target) -> Result<Vec<Class>> {
    let source = fs::read_to_string(file).map_err(Error::file("read", file))?;
    let tokens = source.parse().map_err(|error: LexError| {
        let LineColumn { line, column } = error.span().start();
        Error::new(format!(
            "{}:{line}:{}: not valid Rust: an unmatched bracket or quote, or a stray character",
            file.display(),
            column + 1
        ))
    })?;
    let tokens = super::cfg::configure(tokens, target).map_err(|condition| {
        Error::new(format!(
            "{}: a check cannot decide `cfg_attr({condition}, …)`; write the attribute without \
             it, and let `cfg!` choose the number",
            file.display()
        ))
    })?;
    let mut classes = Vec::new();
    read_module(tokens, "", &mut classes);
    if classes.is_empty() {
        let wanted = "`#[class(unsafe(extern), name = \"…\")]`";
        return Err(Error::new(format!("{} has no {wanted} to check", file.display())));
    }
    Ok(classes)
}

/// An item, a field or a parameter.
struct Item {
    attributes: Attributes,
    tokens: Vec<TokenTree>,
}

impl Item {
    fn name_after(&self, keyword: &str) -> Option<String> {
        let at = self
            .tokens
            .iter()
            .position(|token| matches!(token, TokenTree::Ident(it) if it == keyword))?;
        self.tokens[at + 1..].iter().find_map(name)
    }

    fn body(&self) -> Option<TokenStream> {
        group(self.tokens.last()?, Delimiter::Brace).map(Group::stream)
    }

    /// The two sides of `name: Type`.
    fn typed(&self) -> Option<(String, String)> {
        let colon = self.tokens.iter().position(|token| is_punct(token, ':'))?;
        let ty: TokenStream = self.tokens[colon + 1..].iter().cloned().collect();
        Some((self.tokens[..colon].iter().rev().find_map(name)?, ty.to_string()))
    }
}

/// Splits at `separator` outside angle brackets. With `;`, a block also ends an item. Leaves out
/// what `cfg(false)` does.
fn items(stream: TokenStream, separator: char) -> Vec<Item> {
    let (mut items, mut depth) = (Vec::new(), 0_usize);
    let (mut attributes, mut tokens) = (Attributes::new(), Vec::<TokenTree>::new());
    for token in stream {
        let follows = |punct| tokens.last().is_some_and(|last| is_punct(last, punct));
        if let Some(attribute) = group(&token, Delimiter::Bracket).filter(|_| follows('#')) {
            if let Some((name, options)) = read_attribute(attribute.stream()) {
                attributes.entry(name).or_default().extend(options);
            }
            tokens.pop();
            continue;
        }
        depth += usize::from(separator == ',' && is_punct(&token, '<'));
        depth = depth.saturating_sub(usize::from(is_punct(&token, '>') && !follows('-')));
        let is_separator = depth == 0 && is_punct(&token, separator);
        let is_end =
            is_separator || (separator == ';' && group(&token, Delimiter::Brace).is_some());
        tokens.extend((!is_separator).then_some(token));
        if is_end {
            items.push(Item {
                attributes: std::mem::take(&mut attributes),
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
    let options = match group(tokens.last()?, Delimiter::Parenthesis) {
        Some(list) => {
            let option = |item: Item| Some((name(item.tokens.first()?)?, value(&item.tokens)));
            items(list.stream(), ',').into_iter().filter_map(option).collect()
        }
        None => BTreeMap::from([(String::new(), value(&tokens))]),
    };
    Some((tokens.iter().rev().find_map(name)?, options))
}

fn read_module(stream: TokenStream, prefix: &str, classes: &mut Vec<Class>) {
    let items = items(stream, ';');
    for item in &items {
        if let (Some(module), Some(body)) = (item.name_after("mod"), item.body()) {
            read_module(body, &format!("{prefix}{module}::"), classes);
        }
        classes.extend(read_class(item, &items, prefix));
    }
}

fn read_class(item: &Item, module: &[Item], prefix: &str) -> Option<Class> {
    let class = item.attributes.get("class").filter(|options| options.contains_key("unsafe"));
    let options = class.or(item.attributes.get("cpp"))?;
    let rust_name = item.name_after("struct")?;
    let is_block = |block: &&Item| {
        block.attributes.contains_key("methods")
            && block.tokens.iter().filter_map(name).any(|it| it == rust_name)
    };
    let block = module.iter().find(is_block).and_then(Item::body).unwrap_or_default();
    let methods: Vec<_> = items(block, ';').into_iter().filter_map(read_method).collect();
    let has_slots = methods
        .iter()
        .any(|it| it.attributes.get("virt").is_some_and(|virt| virt.contains_key("slot")));
    let (mut bases, mut fields) = (Vec::new(), Vec::new());
    for field in items(item.body()?, ',') {
        let (name, ty) = field.typed()?;
        match field.attributes.get("base") {
            Some(options) => bases.push((name, options.contains_key("virtual"))),
            None if ty.contains("PhantomData") || ty.contains("PhantomPinned") => {}
            None => fields.push(name),
        }
    }
    Some(Class {
        path: format!("{prefix}{rust_name}"),
        cpp_name: options.get("name")?.clone(),
        is_plain: class.is_none(),
        is_partial: has_slots
            || ["partial", "size", "slots"].iter().any(|it| options.contains_key(*it)),
        options: options.clone(),
        bases,
        fields,
        methods,
    })
}

fn read_method(item: Item) -> Option<Method> {
    let mut after_name = item.tokens.iter().skip_while(|token| token.to_string() != "fn");
    let list = after_name.find_map(|token| group(token, Delimiter::Parenthesis))?;
    let mut parameters = items(list.stream(), ',');
    let is_receiver = |it: &Item| {
        let own = it.typed().map(|(name, _)| name).or_else(|| name(it.tokens.last()?));
        own.is_some_and(|name| name == "self" || name == "this")
    };
    let has_receiver = parameters.first().is_some_and(is_receiver);
    let types = parameters.drain(usize::from(has_receiver)..).filter_map(|it| Some(it.typed()?.1));
    let parameters = types.filter(|ty| ty != "...").collect();
    let is_end = |token: &TokenTree| {
        group(token, Delimiter::Brace).is_some() || name(token).is_some_and(|it| it == "where")
    };
    let result: TokenStream = after_name.take_while(|it| !is_end(it)).skip(2).cloned().collect();
    let result = (!result.is_empty()).then(|| result.to_string());
    let is_public = item.tokens.first()?.to_string() == "pub";
    Some(Method {
        name: item.name_after("fn")?,
        is_public,
        has_receiver,
        attributes: item.attributes,
        parameters,
        result,
    })
}
