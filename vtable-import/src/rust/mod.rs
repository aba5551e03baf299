//! Writes the Rust declarations.

mod bit_fields;
mod bodies;
mod class;
mod constructors;
mod covariance;
mod destructor;
mod docs;
mod fields;
mod function;
mod items;
mod literals;
mod marks;
mod members;
mod methods;
mod modules;
mod safety;
mod signature;
mod types;

use crate::{
    ast::{is_record, names, record_of, type_of},
    model::{Form, Model},
    naming::class_name,
    shim::Shim,
};
use clang::{Entity, EntityKind, TypeKind};
use modules::{Modules, Path};
use std::collections::{HashMap, VecDeque};
use vtable_abi::{Abi, Arch, Os, Target};

const INDENT: &str = "    ";

struct Writer<'m, 'tu> {
    model: &'m Model<'m, 'tu>,
    modules: Modules,
    /// The types that have been mentioned. They are written in that order.
    paths: HashMap<Entity<'tu>, Path>,
    queue: VecDeque<Entity<'tu>>,
    covariant: covariance::Results<'tu>,
    aliases: HashMap<Entity<'tu>, Path>,
    /// The module of the type that is being written.
    here: Vec<String>,
    shim: Shim,
}

/// The declarations, in a private module named after `header`, and the shim that they need.
pub fn write<'tu>(model: &Model<'_, 'tu>, header: &str) -> (String, Shim) {
    let mut writer = Writer {
        model,
        modules: Modules::default(),
        paths: HashMap::new(),
        queue: VecDeque::new(),
        covariant: covariance::results(model),
        aliases: HashMap::new(),
        here: Vec::new(),
        shim: Shim::default(),
    };
    for root in &model.ast.roots {
        writer.mention_root(*root);
    }
    while let Some(entity) = writer.queue.pop_front() {
        let path = writer.paths[&entity].clone();
        writer.here.clone_from(&path.module);
        let item = match entity.get_kind() {
            EntityKind::EnumDecl => writer.enumeration(entity, &path.name),
            _ if !is_record(entity) => writer.typedef(entity, &path.name),
            _ => match model.form(entity) {
                Some(Form::Class) => writer.class(entity, &path.name),
                Some(Form::Plain { .. }) => writer.plain(entity, &path.name),
                Some(Form::Sealed) => writer.sealed(entity, &path.name),
                Some(Form::Opaque(reason)) => writer.opaque(entity, &path.name, Some(reason)),
                None => writer.opaque(entity, &path.name, None),
            },
        };
        writer.modules.add(&path.module, item);
    }
    for (alias, namespace) in model.ast.namespace_aliases() {
        writer.modules.add_alias(alias, namespace);
    }
    let header = docs::one_line(header);
    let shim = if writer.shim.is_empty() {
        ""
    } else {
        "// Members marked \"shim\" link only with the C++ shim.\n"
    };
    let (guard, modules) = (target_guard(model.ast.target), writer.modules.render(&header));
    (
        format!("// Imported from {header} by vtable-import.\n{shim}\n{guard}\n{modules}"),
        writer.shim,
    )
}

impl<'tu> Writer<'_, 'tu> {
    /// The class, and the typedef by which it was asked for.
    fn mention_root(&mut self, root: Entity<'tu>) {
        let mut typedef = Some(root).filter(|root| !is_record(*root));
        if root.is_in_main_file() {
            let named =
                root.get_typedef_underlying_type().map(|ty| ty.get_elaborated_type().unwrap_or(ty));
            typedef = named
                .filter(|ty| ty.get_kind() == TypeKind::Typedef)
                .and_then(|ty| ty.get_declaration());
        }
        let class = record_of(type_of(root));
        let typedef =
            typedef.filter(|it| Some(names::qualified(*it)) != class.map(names::qualified));
        for entity in class.into_iter().chain(typedef) {
            self.path(entity);
        }
    }

    /// How the current module names a type. It will be written if it has not been.
    fn path(&mut self, entity: Entity<'tu>) -> String {
        if !self.paths.contains_key(&entity) {
            let module = self.modules.of(entity);
            let name = self.modules.claim(&module, class_name(entity));
            self.paths.insert(entity, Path { module, name });
            self.queue.push_back(entity);
        }
        self.paths[&entity].from(&self.here)
    }
}

/// Symbols and layouts hold for one target, and not every difference would fail an assertion.
fn target_guard(target: Target) -> String {
    let arch = match target.arch {
        Arch::X86 => "x86",
        Arch::X86_64 => "x86_64",
        Arch::Aarch64 => "aarch64",
    };
    let (system, name) = match (target.os, target.abi) {
        (Os::Linux, _) => ("target_os = \"linux\"", "Linux"),
        (Os::Apple, _) => ("target_vendor = \"apple\"", "Apple"),
        (Os::Windows, Abi::Itanium) => ("windows, target_env = \"gnu\"", "MinGW"),
        (Os::Windows, Abi::Microsoft) => ("target_env = \"msvc\"", "MSVC"),
    };
    format!(
        "#[cfg(not(all(target_arch = \"{arch}\", {system})))]\n\
         compile_error!(\"these declarations are for {arch} {name}; import them again with `--target`\");\n"
    )
}

/// `head(a, b)tail` on one line, or with an item on each if that is too long.
fn list(indent: &str, head: &str, items: &[String], tail: &str) -> String {
    let line = format!("{indent}{head}({}){tail}\n", items.join(", "));
    if marks::width(&line) <= 92 || items.len() < 2 {
        return line;
    }
    let items: String = items.iter().map(|item| format!("{indent}    {item},\n")).collect();
    format!("{indent}{head}(\n{items}{indent}){tail}\n")
}

/// `#[name]` or `#[name(options)]`.
fn attribute(indent: &str, name: &str, options: &[String]) -> String {
    match options {
        [] => format!("{indent}#[{name}]\n"),
        _ => list(indent, &format!("#[{name}"), options, "]"),
    }
}
