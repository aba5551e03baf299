//! Holds hand-written declarations to the header.
//!
//! What names alone can show is an error here. Sizes, offsets and slots become assertions, because
//! only rustc knows the Rust side of those.

mod declared;

use crate::{
    ast::{fields, is_function, names::spelled, parameters, record_of, type_of},
    error::{Error, Result},
    expectation::Expectation,
    model::{
        Form, Model,
        parts::{Part, measure},
    },
};
use clang::{Entity, EntityKind, Type, TypeKind};
use declared::{Class, Method};
use std::path::PathBuf;

pub struct Declarations(Vec<Class>);

impl Declarations {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let classes: Result<Vec<_>> = files.iter().map(|file| declared::classes(file)).collect();
        Ok(Self(classes?.into_iter().flatten().collect()))
    }

    /// As C++ source, which marks neither packs nor ABI tags.
    pub fn cpp_names(&self) -> Vec<String> {
        let source = |class: &Class| match vtable_abi::names::Name::parse(&class.cpp_name) {
            Ok(name) => format!("{name:#}"),
            Err(_) => class.cpp_name.clone(),
        };
        self.0.iter().map(source).collect()
    }

    /// The assertions. The model's roots are the classes, in order.
    pub fn check(&self, model: &Model<'_, '_>) -> Result<String> {
        let mut text =
            String::from("// Written by vtable-import. Include it in the file that it checks.\n");
        let mut problems = Vec::new();
        for (rust, root) in self.0.iter().zip(&model.ast.roots) {
            let Some(cpp) = record_of(type_of(*root)) else { continue };
            let expected = match rust.is_partial {
                true => Expectation::of_parts(&rust.path),
                false => Expectation::new(&rust.path, model, cpp),
            };
            let size = measure(type_of(cpp)).0;
            if rust.size.is_some_and(|stated| stated != size) {
                problems.push(format!("`{}`: its size in C++ is {size}", rust.path));
            }
            let mut check =
                Check { model, all: &self.0, rust, cpp, expected, problems: Vec::new() };
            match &model[cpp].form {
                Form::Opaque(reason) => {
                    check.problems.push(format!("it cannot be checked: {reason}"))
                }
                _ => {
                    check.bases();
                    check.fields();
                    check.methods();
                }
            }
            problems
                .extend(check.problems.iter().map(|problem| format!("`{}`: {problem}", rust.path)));
            text += &format!("\n{}", check.expected.render("vtable_rt::imported::expect"));
        }
        match problems.is_empty() {
            true => Ok(text),
            false => Err(Error::new(format!(
                "the declarations differ from the header:\n{}",
                problems.join("\n")
            ))),
        }
    }
}

struct Check<'a, 'tu> {
    model: &'a Model<'a, 'tu>,
    all: &'a [Class],
    rust: &'a Class,
    cpp: Entity<'tu>,
    expected: Expectation,
    problems: Vec<String>,
}

/// A name without its case, its underscores and a leading `m_`.
fn loosely(name: &str) -> String {
    name.strip_prefix("m_").unwrap_or(name).replace('_', "").to_lowercase()
}

impl Method {
    fn option(&self, attribute: &str, option: &str) -> Option<&String> {
        self.attributes.get(attribute)?.get(option)
    }

    fn is_virtual(&self) -> bool {
        self.attributes.contains_key("virt") || self.attributes.contains_key("overrides")
    }
}

impl<'tu> Check<'_, 'tu> {
    fn bases(&mut self) {
        let record = &self.model[self.cpp];
        let cpp: Vec<_> = record.bases.iter().map(|base| base.is_virtual).collect();
        if self.rust.is_plain || (self.rust.is_partial && self.rust.bases.is_empty()) {
            return;
        }
        if cpp != self.rust.bases.iter().map(|base| base.1).collect::<Vec<_>>() {
            let name = |base: &crate::ast::Base<'_>| {
                format!(
                    "`{}{}`",
                    if base.is_virtual { "virtual " } else { "" },
                    spelled(base.class)
                )
            };
            let names: Vec<_> = record.bases.iter().map(name).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            return self.problems.push(format!("its bases in C++ are {names}"));
        }
        for (position, (field, _)) in self.rust.bases.iter().enumerate() {
            self.expected.base(position, field, record.base_offsets[position]);
        }
    }

    /// Fields pair up by name, or by position if no name matches and there are as many.
    fn fields(&mut self) {
        let parts = self.model.parts(self.cpp, false);
        let cpp = parts.iter().filter_map(|placed| match placed.part {
            Part::Field(field) | Part::Unaligned(field) => {
                Some((loosely(&field.get_name()?), placed))
            }
            _ => None,
        });
        let cpp: Vec<_> = cpp.collect();
        let by_name = |field: &String| cpp.iter().find(|(name, _)| *name == loosely(field));
        let is_in_order =
            self.rust.fields.len() == cpp.len() && cpp.len() == fields(self.cpp).len();
        for (index, field) in self.rust.fields.iter().enumerate() {
            match by_name(field).or(cpp.get(index).filter(|_| is_in_order)) {
                Some((_, placed)) => self.expected.field(field, placed.offset, placed.size),
                None => continue,
            }
        }
    }

    fn methods(&mut self) {
        let members = &self.model[self.cpp].members;
        let mut unmatched: Vec<_> =
            members.iter().copied().filter(Entity::is_virtual_method).collect();
        for method in &self.rust.methods {
            let symbol = method.option("link_name", "");
            if let Some(symbol) = symbol.filter(|symbol| !self.has_symbol(symbol)) {
                self.problems
                    .push(format!("no member has the symbol of `{}`, {symbol}", method.name));
            }
            if !method.is_virtual() {
                continue;
            }
            match self.counterpart(method, &unmatched) {
                Ok(found) => {
                    unmatched.retain(|other| *other != found);
                    self.model.slots.get(&found).inspect(|index| self.slot(method, **index));
                    if found.is_pure_virtual_method()
                        && method.attributes.values().all(|it| !it.contains_key("pure"))
                    {
                        self.problems.push(format!("`{}` is pure in C++", method.name));
                    }
                }
                // An implicit destructor overrides too.
                Err(_) if method.name == "drop" && method.attributes.contains_key("overrides") => {}
                Err(problem) => self.problems.push(problem),
            }
        }
        let is_new =
            |it: &&Entity<'_>| it.get_overridden_methods().is_none_or(|all| all.is_empty());
        for missing in unmatched.iter().filter(is_new).filter(|_| !self.rust.is_partial) {
            let name = missing.get_display_name().unwrap_or_default();
            self.problems.push(format!("the virtual method `{name}` is missing"));
        }
    }

    /// A partial class numbers its slots itself.
    fn slot(&mut self, method: &Method, index: usize) {
        let stated =
            method.attributes.values().find_map(|options| options.get("slot")?.parse().ok());
        if !self.rust.is_partial {
            self.expected.slot(&method.name, index);
        } else if stated.is_some_and(|stated: usize| stated != index) {
            self.problems.push(format!("the slot of `{}` in C++ is {index}", method.name));
        }
    }

    /// The symbol may be that of an inherited member, or of another variant of a constructor.
    fn has_symbol(&self, symbol: &str) -> bool {
        let classes = self.model.ancestors(self.cpp).into_iter().chain([self.cpp]);
        let members =
            classes.filter_map(|class| self.model.record(class)).flat_map(|it| &it.members);
        let mut linked =
            members.filter(|it| is_function(**it) || it.get_kind() == EntityKind::VarDecl);
        let as_base = symbol.replace("C1", "C2").replace("D1", "D2");
        linked.any(|member| {
            self.model.ast.symbol(*member).replace("C1", "C2").replace("D1", "D2") == as_base
        })
    }

    /// The first of `candidates` that has its C++ name and could take its parameters.
    fn counterpart(
        &self,
        method: &Method,
        candidates: &[Entity<'tu>],
    ) -> std::result::Result<Entity<'tu>, String> {
        let mut namesakes =
            self.all.iter().flat_map(|class| &class.methods).filter(|it| it.name == method.name);
        let inherited = || {
            namesakes
                .find_map(|it| it.option("virt", "name"))
                .filter(|_| !method.attributes.contains_key("virt"))
        };
        let cpp_name = method.option("virt", "name").or_else(inherited).unwrap_or(&method.name);
        let is_named = |candidate: &&Entity<'tu>| match candidate.get_kind() {
            EntityKind::Destructor => method.name == "drop",
            _ => {
                let imported =
                    self.model.names.get(candidate).is_some_and(|it| it.rust == method.name);
                imported
                    || candidate.get_name().is_some_and(|name| loosely(&name) == loosely(cpp_name))
            }
        };
        let named: Vec<_> = candidates.iter().filter(is_named).copied().collect();
        let fits = |candidate: &&Entity<'tu>| {
            let types = parameters(**candidate).into_iter().map(type_of);
            types.len() == method.parameters.len()
                && types.zip(&method.parameters).all(|(cpp, rust)| could_be(cpp, rust))
        };
        let is_const = method.option("virt", "const").is_some();
        let exact = named.iter().filter(fits).find(|it| it.is_const_method() == is_const);
        // A private method without parameters may just hold a slot.
        let holder = named.first().filter(|_| method.parameters.is_empty() && !method.is_public);
        exact.or(named.iter().find(fits)).or(holder).copied().ok_or_else(|| match named.first() {
            Some(first) => format!("`{}` has other parameters in C++: `{}`", method.name, first.get_display_name().unwrap_or_default()),
            None => format!("C++ has no virtual method for `{}`; remove it, or give its C++ name with `name = \"…\"`", method.name),
        })
    }
}

/// False only if the spelling of the Rust type shows that it is passed differently.
fn could_be(cpp: Type<'_>, rust: &str) -> bool {
    use TypeKind::*;
    let cpp = cpp.get_canonical_type();
    let has_bits = |bits: &str| bits.parse() == Ok(8 * measure(cpp).0);
    let is_integer = cpp.is_integer() || cpp.get_kind() == Enum;
    match rust {
        _ if rust.starts_with(['*', '&']) => {
            !is_integer && !matches!(cpp.get_kind(), Float | Double)
        }
        "f32" | "f64" => {
            matches!(cpp.get_kind(), Float | Double | LongDouble) && has_bits(&rust[1..])
        }
        "bool" => cpp.get_kind() == Bool,
        "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" => {
            is_integer && has_bits(&rust[1..])
        }
        _ => true,
    }
}
