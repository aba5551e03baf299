//! Holds hand-written declarations to the header.
//!
//! What names alone can show is an error here. Sizes, offsets and slots become assertions, because
//! only rustc knows the Rust side of those.

mod cfg;
mod declared;
mod methods;
mod tokens;
mod types;

use crate::{
    ast::{fields, names::spelled, record_of, type_of},
    error::{Error, Result},
    expectation::Expectation,
    model::{
        Form, Model,
        parts::{Part, measure},
    },
};
use clang::Entity;
use declared::Class;
use std::path::PathBuf;
use vtable_abi::Target;

pub struct Declarations(Vec<Class>);

impl Declarations {
    pub fn read(files: &[PathBuf], target: Target) -> Result<Self> {
        let classes: Result<Vec<_>> =
            files.iter().map(|file| declared::classes(file, target)).collect();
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
            let mut check =
                Check { model, all: &self.0, rust, cpp, expected, problems: Vec::new() };
            check.size();
            match &model[cpp].form {
                Form::Opaque(reason) => {
                    check.problems.push(format!("it cannot be checked: {reason}"))
                }
                _ => {
                    check.bases();
                    check.fields();
                    check.methods();
                    check.table_length();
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

impl<'tu> Check<'_, 'tu> {
    /// Whether the class has this option. A literal is compared at once.
    fn states(&mut self, option: &str, what: &str, cpp: usize) -> bool {
        let Some(stated) = self.rust.options.get(option) else { return false };
        if stated.parse().is_ok_and(|stated: usize| stated != cpp) {
            self.problems.push(format!("its {what} in C++ is {cpp}"));
        }
        true
    }

    fn size(&mut self) {
        let size = measure(type_of(self.cpp)).0;
        if self.states("size", "size", size) && !self.model[self.cpp].has_virtual_bases {
            self.expected.number("size", size);
        }
    }

    fn table_length(&mut self) {
        if let Some(length) = self.model.table_length(self.cpp)
            && self.states("slots", "number of slots", length)
        {
            self.expected.number("slots", length);
        }
    }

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
            if let Some((_, placed)) = by_name(field).or(cpp.get(index).filter(|_| is_in_order)) {
                self.expected.field(field, placed.offset, placed.size);
            }
        }
    }
}
