//! The module tree, and the names in it.

use super::marks::resolve;
use crate::{
    ast::{is_record, names},
    naming::{class_name, identifier, unique},
};
use clang::Entity;
use heck::ToSnakeCase;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Rust's own types, and the variables of the macros, which a tuple struct would turn into patterns.
const RESERVED_FOR_TYPES: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 \
    u128 usize std core alloc vtable_rt guard out place result";
const LINTS: &str = "#[allow(missing_docs, nonstandard_style, unreachable_pub, unused)]
#[allow(missing_debug_implementations, clippy::all, clippy::pedantic, clippy::restriction)]
#[allow(rustdoc::all)]";

pub fn is_reserved_for_types(name: &str) -> bool {
    RESERVED_FOR_TYPES.split(' ').any(|reserved| reserved == name)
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
