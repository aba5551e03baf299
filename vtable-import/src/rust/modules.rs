//! The module tree, and the names in it.
//!
//! A C++ type may be called `Cell` or `Option`, and may turn up after the code that meant Rust's.
//! So that code holds marks, which are resolved when a module is complete.

use crate::{
    ast::{is_record, names},
    model::type_words,
};
use clang::{Entity, TemplateArgument};
use heck::ToSnakeCase;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const FOREIGN: char = '\u{1}';
const VARIABLE: char = '\u{2}';
const END: char = '\u{3}';

const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";
/// Rust's own types, and the variables of the macros, which a tuple struct would turn into patterns.
const RESERVED_FOR_TYPES: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 \
    u128 usize std core alloc vtable_rt guard out place result";
const LINTS: &str = "#[allow( missing_docs, nonstandard_style, unreachable_pub, unused)]
#[allow(missing_debug_implementations, clippy::all, clippy::pedantic, clippy::restriction)]
#[allow(rustdoc::all)]";

/// Names an item of `core` or `vtable_rt` by its full path.
pub fn foreign(path: &str) -> String {
    format!("{FOREIGN}{path}{END}")
}

/// Names a parameter.
pub fn variable(name: &str) -> String {
    format!("{VARIABLE}{name}{END}")
}

/// The name with whatever change Rust needs to accept it.
pub fn identifier(name: String) -> String {
    let is_allowed = |letter: char| letter == '_' || letter.is_alphanumeric();
    let name = name.replace(|letter| !is_allowed(letter), "_");
    match name.chars().next() {
        None => "unnamed".into(),
        Some(first) if first.is_numeric() => format!("_{name}"),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => name + "_",
        _ => name,
    }
}

pub fn is_reserved_for_types(name: &str) -> bool {
    RESERVED_FOR_TYPES.split(' ').any(|reserved| reserved == name)
}

/// A type's own name, followed by the template arguments that source code would write.
pub fn class_name(entity: Entity<'_>) -> String {
    let mut name = names::name(entity).unwrap_or_else(|| "Anonymous".into());
    let Some(arguments) = entity.get_template_arguments().filter(|_| is_record(entity)) else {
        return name;
    };
    let types = crate::ast::type_of(entity).get_canonical_type().get_template_argument_types();
    let types = types.unwrap_or_default();
    for (index, ty) in types.iter().enumerate().take(written_arguments(entity)) {
        name += &match (ty, arguments.get(index)) {
            (Some(ty), _) => format!("_{}", type_words(ty.get_canonical_type(), true)),
            (_, Some(TemplateArgument::Integral(value, _))) => {
                format!("_{value}").replace('-', "minus_")
            }
            _ => String::new(),
        };
    }
    name
}

/// clang leaves out the arguments that have their default.
fn written_arguments(instance: Entity<'_>) -> usize {
    let (name, mut depth, mut count) = (instance.get_display_name().unwrap_or_default(), 0, 1);
    for letter in name.chars() {
        match letter {
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            ',' if depth == 1 => count += 1,
            _ => {}
        }
    }
    if name.ends_with("<>") { 0 } else { count }
}

/// `name`, or else the first of `name_2`, `name_3`, … that is free.
pub fn unique(taken: &mut BTreeSet<String>, name: String) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates = [name.clone()].into_iter().chain(numbered);
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

#[derive(Clone)]
pub struct Path {
    pub module: Vec<String>,
    pub name: String,
}

impl Path {
    pub fn from(&self, module: &[String]) -> String {
        let shared = self.module.iter().zip(module).take_while(|(own, other)| own == other).count();
        let down: String = self.module[shared..].iter().map(|name| format!("{name}::")).collect();
        format!("{}{down}{}", "super::".repeat(module.len() - shared), self.name)
    }
}

#[derive(Default)]
struct Module {
    names: BTreeSet<String>,
    items: Vec<String>,
}

#[derive(Default)]
pub struct Modules {
    modules: BTreeMap<Vec<String>, Module>,
    /// The module of each namespace and class, by its C++ path.
    scopes: HashMap<String, Vec<String>>,
}

impl Modules {
    /// The module that holds a type. A class's nested types are in one named after it.
    pub fn of(&mut self, entity: Entity<'_>) -> Vec<String> {
        let (mut module, mut key) = (Vec::new(), String::new());
        for scope in names::scopes(entity) {
            if scope.is_inline_namespace() || (!is_record(scope) && scope.is_anonymous()) {
                continue;
            }
            let name = class_name(scope);
            key = format!("{key}::{name}");
            if !self.scopes.contains_key(&key) {
                let name = match name.to_snake_case() {
                    _ if !is_record(scope) => name,
                    snake if snake == name => snake + "_",
                    snake => snake,
                };
                let name = self.claim(&module, name);
                module.push(name);
                self.modules.entry(module.clone()).or_default();
                self.scopes.insert(key.clone(), module);
            }
            module = self.scopes[&key].clone();
        }
        module
    }

    /// Reserves a name like `name` in a module.
    pub fn claim(&mut self, module: &[String], name: String) -> String {
        let name = identifier(if is_reserved_for_types(&name) { name + "_" } else { name });
        unique(&mut self.modules.entry(module.to_vec()).or_default().names, name)
    }

    pub fn add(&mut self, module: &[String], item: String) {
        self.modules.entry(module.to_vec()).or_default().items.push(item);
    }

    /// Repeats a namespace alias, if anything was imported from its namespace.
    pub fn add_alias(&mut self, alias: &str, namespace: &str) {
        if let Some(module) = self.scopes.get(&format!("::{namespace}")).map(|it| it.join("::")) {
            let alias = self.claim(&[], alias.into());
            self.add(&[], format!("pub use self::{module} as {alias};\n"));
        }
    }

    /// Everything, inside a module that keeps its imports and lint levels to itself.
    pub fn render(&self, header: &str) -> String {
        let name = identifier(format!("imported_{}", header.to_snake_case()));
        let body = self.render_module(&[]);
        format!(
            "{LINTS}\nmod {name} {{\n{body}}}\n\n#[allow(unused_imports)]\npub use self::{name}::*;\n"
        )
    }

    fn render_module(&self, path: &[String]) -> String {
        let Some(module) = self.modules.get(path) else { return String::new() };
        let mut types = module.names.clone();
        types.retain(|name| {
            !self.modules.contains_key(&[path, std::slice::from_ref(name)].concat())
        });
        let (own, imports) = resolve(&module.items.join("\n"), &types);
        let import = |(module, names): (String, BTreeSet<String>)| {
            let names: Vec<_> = names.into_iter().collect();
            match &names[..] {
                [one] => format!("use {module}::{one};\n"),
                _ => format!("use {module}::{{{}}};\n", names.join(", ")),
            }
        };
        let mut sections = vec![imports.into_iter().map(import).collect(), own];
        let children =
            self.modules.keys().filter(|it| it.len() == path.len() + 1 && it.starts_with(path));
        for child in children {
            sections.push(format!(
                "pub mod {} {{\n{}}}\n",
                child[path.len()],
                self.render_module(child)
            ));
        }
        sections.retain(|section| !section.is_empty());
        let mut indented = String::new();
        for line in sections.join("\n").lines() {
            indented.extend([if line.is_empty() { "" } else { "    " }, line, "\n"]);
        }
        indented
    }
}

/// Replaces the marks in the text of a module that defines `names`, and says what it must import.
fn resolve(text: &str, names: &BTreeSet<String>) -> (String, BTreeMap<String, BTreeSet<String>>) {
    let (mut resolved, mut imports) = (String::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for piece in text.split(END) {
        if let Some((before, name)) = piece.split_once(VARIABLE) {
            resolved.extend([before, name, if names.contains(name) { "_" } else { "" }]);
        } else if let Some((before, path)) = piece.split_once(FOREIGN) {
            let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
            if names.contains(name) {
                resolved.extend([before, "::", path]);
                continue;
            }
            resolved.extend([before, name]);
            if module != "core::prelude::v1" {
                imports.entry(module.to_owned()).or_default().insert(name.to_owned());
            }
        } else {
            resolved += piece;
        }
    }
    (resolved, imports)
}
