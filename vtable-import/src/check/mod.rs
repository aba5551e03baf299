//! Holds hand-written declarations to the header.
//!
//! What names alone can show is an error here. Sizes, offsets, slots, values and the class of each
//! base become assertions, because only rustc knows the Rust side of those.

mod cfg;
mod declared;
mod enums;
mod fields;
mod finality;
mod identity;
mod items;
mod methods;
mod omissions;
mod shapes;
mod symbols;
mod tokens;
mod types;

use crate::{
    ast::{tag_of, type_of},
    error::{Error, Result},
    expectation::Expectation,
    model::{Form, Model, parts::measure},
};
use clang::Entity;
use declared::{Declared, File, Kind};
use shapes::{Scope, Shape};
use std::{collections::HashMap, path::PathBuf};
use vtable_abi::Target;

pub struct Declarations(Vec<File>);

/// A declaration, and the class or enum that it names.
struct Pair<'a, 'tu> {
    file: &'a File,
    rust: &'a Declared,
    cpp: Entity<'tu>,
}

impl Declarations {
    pub fn read(files: &[PathBuf], target: Target) -> Result<Self> {
        files.iter().map(|file| declared::read(file, target)).collect::<Result<_>>().map(Self)
    }

    fn types(&self) -> impl Iterator<Item = (&File, &Declared)> {
        self.0.iter().flat_map(|file| file.types.iter().map(move |ty| (file, ty)))
    }

    /// As C++ source, which marks neither packs nor ABI tags.
    pub fn cpp_names(&self) -> Vec<String> {
        let source = |ty: &Declared| match vtable_abi::names::Name::parse(&ty.cpp_name) {
            Ok(name) => format!("{name:#}"),
            Err(_) => ty.cpp_name.clone(),
        };
        self.types().map(|(_, ty)| source(ty)).collect()
    }

    /// The assertions. The model's roots are the types, in order.
    pub fn check(&self, model: &Model<'_, '_>) -> Result<String> {
        let mut text =
            String::from("// Written by vtable-import. Include it in the file that it checks.\n");
        let mut all: Vec<_> = (self.types().zip(&model.ast.roots))
            .filter_map(|((file, rust), root)| {
                Some(Pair { file, rust, cpp: tag_of(type_of(*root))? })
            })
            .collect();
        // Bases first, so that an override can follow what it overrides.
        all.sort_by_cached_key(|pair| model.ancestors(pair.cpp).len());
        let (mut problems, mut paired) = (Vec::new(), HashMap::new());
        for &Pair { file, rust, cpp } in &all {
            let (path, scope) =
                (rust.path(), Scope { file, owner: rust, target: model.ast.target });
            let mut check = Check {
                model,
                all: &all,
                paired: &mut paired,
                scope,
                rust,
                cpp,
                is_partial: scope.is_partial(),
                expected: Expectation::of_parts(&path),
                problems: Vec::new(),
            };
            check.run();
            problems.extend(check.problems.iter().map(|problem| format!("`{path}`: {problem}")));
            text += "\n#[allow(deprecated)]\n";
            text.extend(rust.conditions.iter().map(|it| format!("#[cfg({it})]\n")));
            text += &check.expected.render("vtable_rt::imported::expect");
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
    all: &'a [Pair<'a, 'tu>],
    /// The Rust name of each virtual method that has been paired up.
    paired: &'a mut HashMap<Entity<'tu>, String>,
    scope: Scope<'a>,
    rust: &'a Declared,
    cpp: Entity<'tu>,
    is_partial: bool,
    expected: Expectation,
    problems: Vec<String>,
}

/// A name without its case, its underscores and a leading `m_`.
fn loosely(name: &str) -> String {
    name.strip_prefix("m_").unwrap_or(name).replace('_', "").to_lowercase()
}

impl Check<'_, '_> {
    fn run(&mut self) {
        if let Some(problem) = self.kind_problem() {
            return self.problems.push(problem);
        }
        self.problems.extend(self.name_problem());
        if matches!(self.rust.kind, Kind::Enum | Kind::Wrapper) {
            return self.enumeration();
        }
        if self.is_sealed() {
            self.measures();
            self.problems.extend(self.missing_destructor());
            let links = self.rust.methods.iter().filter_map(|it| self.link_problem(it, None));
            return self.problems.extend(links.collect::<Vec<_>>());
        }
        self.size();
        if let Form::Opaque(reason) = &self.model[self.cpp].form {
            return self.problems.push(format!("it cannot be checked: {reason}"));
        }
        self.bases();
        self.fields();
        self.methods();
        self.table_length();
        self.problems.extend(self.final_class_problem());
        self.problems.extend(self.missing_destructor());
        self.problems.extend(self.missing_operators());
    }

    /// Whether it is only bytes and a destructor, as the importer declares a class that crosses by
    /// value.
    fn is_sealed(&self) -> bool {
        let is_bytes = |ty: &str| matches!(self.scope.shape(ty), Shape::Opaque);
        self.rust.has("final")
            && !self.is_partial
            && self.rust.bases.is_empty()
            && matches!(&self.rust.fields[..], [only] if is_bytes(&only.ty))
            && self.rust.methods.iter().all(|it| it.name == "drop" && !it.is_virtual())
    }

    fn measures(&mut self) {
        let (size, align) = measure(type_of(self.cpp));
        self.expected.number("size", size);
        self.expected.number("align", align);
    }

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
        if !self.is_partial {
            self.expected = Expectation::new(&self.rust.path(), self.model, self.cpp);
        } else if self.states("size", "size", size) && !self.model[self.cpp].has_virtual_bases {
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
}
