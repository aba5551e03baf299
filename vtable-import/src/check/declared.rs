//! Reads the hand-written types of a Rust file.

use super::{
    items::{Attributes, Item, items},
    tokens::{group, is_punct, name},
};
use crate::error::{Error, Result};
use proc_macro2::{Delimiter, LexError, LineColumn, TokenStream, TokenTree};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};
use vtable_abi::Target;

#[derive(Default)]
pub struct File {
    /// Those that have a C++ name.
    pub types: Vec<Declared>,
    /// What each `type` stands for, by its path.
    pub aliases: BTreeMap<String, String>,
    /// The names of the structs that a `ctor!` spells out.
    pub built: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Class,
    Struct,
    Union,
    Enum,
    /// A transparent struct, which with a name stands for an enum.
    Wrapper,
}

pub struct Declared {
    /// From the top of the file, with a `::` after each name.
    pub module: String,
    pub name: String,
    pub cpp_name: String,
    /// Those of each `cfg` on it or its modules that the target does not rule out.
    pub conditions: Vec<String>,
    pub kind: Kind,
    /// Whether it states something that only a partial class can.
    pub leaves_gaps: bool,
    /// Whether the macros record where its fields are.
    pub has_record: bool,
    /// Those of its `#[class]`. A value that is no literal is empty.
    pub options: BTreeMap<String, String>,
    pub bases: Vec<Field>,
    pub fields: Vec<Field>,
    /// Whether its module alone may name some base or field.
    pub has_private_part: bool,
    /// The variants of an enum, or the constants of a wrapper that the top of the file can read.
    pub values: Vec<String>,
    pub methods: Vec<Method>,
}

pub struct Field {
    pub name: String,
    pub ty: String,
    /// From the top of the file.
    pub is_visible: bool,
    pub is_virtual: bool,
}

pub struct Method {
    pub name: String,
    pub is_public: bool,
    pub has_receiver: bool,
    pub has_body: bool,
    pub is_variadic: bool,
    pub attributes: Attributes,
    /// The type of each parameter after the receiver.
    pub parameters: Vec<String>,
    pub result: Option<String>,
}

impl Declared {
    pub fn path(&self) -> String {
        format!("{}{}", self.module, self.name)
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.contains_key(option)
    }
}

impl Method {
    pub fn option(&self, attribute: &str, option: &str) -> Option<&String> {
        self.attributes.get(attribute)?.get(option)
    }

    /// Whether its `#[virt]`, `#[overrides]` or `#[method]` has the option.
    pub fn has(&self, option: &str) -> bool {
        ["virt", "overrides", "method"].iter().any(|mark| self.option(mark, option).is_some())
    }

    pub fn is_virtual(&self) -> bool {
        self.attributes.contains_key("virt") || self.attributes.contains_key("overrides")
    }
}

/// What the file has on this target.
pub fn read(file: &Path, target: Target) -> Result<File> {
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
    let mut found = File::default();
    find_built(tokens.clone(), false, &mut found.built);
    read_module(tokens, "", &mut found)
        .map_err(|problem| Error::new(format!("{}: {problem}", file.display())))?;
    if found.types.is_empty() {
        let wanted = "`#[class(unsafe(extern), name = \"…\")]` or `#[cpp(name = \"…\")]`";
        return Err(Error::new(format!("{} has no {wanted} to check", file.display())));
    }
    Ok(found)
}

fn find_built(stream: TokenStream, is_in_ctor: bool, built: &mut BTreeSet<String>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(inner) = token else { continue };
        if is_in_ctor && inner.delimiter() == Delimiter::Brace {
            built.extend(tokens[..at].last().and_then(name));
        }
        let is_ctor = match &tokens[..at] {
            [.., word, bang] => is_punct(bang, '!') && word.to_string() == "ctor",
            _ => false,
        };
        find_built(inner.stream(), is_in_ctor || is_ctor, built);
    }
}

/// Fails on a type that assertions at the top of the file could not name.
fn read_module(
    stream: TokenStream,
    prefix: &str,
    file: &mut File,
) -> std::result::Result<(), String> {
    let items = items(stream, ';');
    for item in &items {
        let earlier = file.types.len();
        if let (Some(module), Some(body)) = (item.name_after("mod"), item.body()) {
            read_module(body, &format!("{prefix}{module}::"), file)?;
        }
        // A feature may choose between two of one name.
        if let (Some(alias), Some(ty)) = (item.name_after("type"), item.after('='))
            && !item.attributes.contains_key("cfg")
        {
            file.aliases.insert(format!("{prefix}{alias}"), ty);
        }
        file.types.extend(read_type(item, &items, prefix));
        for ty in &mut file.types[earlier..] {
            let fix = if !item.is_visible(prefix.matches("::").count()) {
                let own = item.name_after("mod").unwrap_or_else(|| ty.name.clone());
                format!("make `{prefix}{own}` `pub(crate)`")
            } else if item.needs_arguments() {
                "give its parameters the arguments of its C++ name as defaults".into()
            } else {
                ty.conditions.extend(
                    item.attributes.get("cfg").into_iter().flat_map(|it| it.keys().cloned()),
                );
                continue;
            };
            return Err(format!("the assertions could not name `{}`; {fix}", ty.path()));
        }
    }
    Ok(())
}

fn read_type(item: &Item, module: &[Item], prefix: &str) -> Option<Declared> {
    let class = item.attributes.get("class").filter(|options| options.contains_key("unsafe"));
    let options = class.or(item.attributes.get("cpp"))?;
    let has_repr = |word| item.attributes.get("repr").is_some_and(|it| it.contains_key(word));
    let of_struct = match class {
        Some(_) => Kind::Class,
        None if has_repr("transparent") => Kind::Wrapper,
        None => Kind::Struct,
    };
    let kinds = [("struct", of_struct), ("enum", Kind::Enum), ("union", Kind::Union)];
    let (name, kind) =
        kinds.into_iter().find_map(|(word, kind)| Some((item.name_after(word)?, kind)))?;
    let is_generic = item.tokens.iter().any(|token| is_punct(token, '<'));
    let members = members_of(&name, module);
    let mut declared = Declared {
        module: prefix.into(),
        name,
        cpp_name: options.get("name")?.clone(),
        conditions: Vec::new(),
        kind,
        leaves_gaps: false,
        has_record: kind == Kind::Class
            || (kind == Kind::Struct
                && item.body().is_some()
                && !has_repr("packed")
                && !is_generic),
        options: options.clone(),
        bases: Vec::new(),
        fields: Vec::new(),
        has_private_part: false,
        values: Vec::new(),
        methods: Vec::new(),
    };
    match kind {
        Kind::Enum => {
            let variants = items(item.body()?, ',');
            declared.values.extend(variants.iter().filter_map(|it| self::name(it.tokens.first()?)));
        }
        _ => declared.read_fields(item),
    }
    for member in members {
        declared.values.extend(declared.constant(&member));
        declared.methods.extend(read_method(member));
    }
    let states = |method: &Method| method.has("slot") || method.has("address");
    declared.leaves_gaps |= declared.methods.iter().any(states)
        || ["partial", "size", "slots", "table", "zeroed"].iter().any(|it| declared.has(it));
    Some(declared)
}

/// The items in the blocks of the type's own `impl`s.
fn members_of(ty: &str, module: &[Item]) -> Vec<Item> {
    let is_block = |block: &&Item| {
        let words = block.words();
        words.first().is_some_and(|it| it == "impl")
            && words.iter().any(|it| it == ty)
            && words.iter().all(|it| it != "for")
    };
    module.iter().filter(is_block).filter_map(Item::body).flat_map(|it| items(it, ';')).collect()
}

impl Declared {
    fn read_fields(&mut self, item: &Item) {
        let tuple = || Some(group(item.tokens.last()?, Delimiter::Parenthesis)?.stream());
        let list = item.body().or_else(tuple).unwrap_or_default();
        for (index, field) in items(list, ',').iter().enumerate() {
            let numbered = || (index.to_string(), field.without_visibility());
            let (name, ty) = item.body().and(field.typed()).unwrap_or_else(numbered);
            let is_marker = ty.contains("PhantomData") || ty.contains("PhantomPinned");
            let base = field.attributes.get("base");
            let is_virtual = base.is_some_and(|options| options.contains_key("virtual"));
            let read = Field { name, ty, is_visible: self.shows(field), is_virtual };
            self.leaves_gaps |= field.attributes.contains_key("at");
            self.has_private_part |= !field.is_public();
            match base {
                Some(_) => self.bases.push(read),
                None if is_marker => {}
                None => self.fields.push(read),
            }
        }
    }

    fn shows(&self, member: &Item) -> bool {
        member.is_visible(self.module.matches("::").count())
    }

    /// The name of a constant of a wrapper's own type.
    fn constant(&self, member: &Item) -> Option<String> {
        let (name, rest) = member.name_after("const").and(member.typed())?;
        let ty = rest.split('=').next()?.trim();
        let is_visible = self.shows(member) && self.fields.first()?.is_visible;
        (self.kind == Kind::Wrapper && is_visible && (ty == "Self" || ty == self.name))
            .then_some(name)
    }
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
    let (rest, parameters): (Vec<_>, _) = types.partition(|ty| ty == "...");
    let is_end = |token: &TokenTree| {
        group(token, Delimiter::Brace).is_some() || name(token).is_some_and(|it| it == "where")
    };
    let result: TokenStream = after_name.take_while(|it| !is_end(it)).skip(2).cloned().collect();
    let result = (!result.is_empty()).then(|| result.to_string());
    Some(Method {
        name: item.name_after("fn")?,
        is_public: item.is_public(),
        has_body: item.body().is_some(),
        is_variadic: !rest.is_empty(),
        has_receiver,
        attributes: item.attributes,
        parameters,
        result,
    })
}
