//! Compares what a type is: its kind, its name and its bases.

use super::{Check, declared::Kind};
use crate::ast::{
    Base,
    names::{self, spelled},
};
use clang::EntityKind;
use vtable_abi::names::{Keyword, Name};

impl Check<'_, '_> {
    pub fn kind_problem(&self) -> Option<String> {
        let problem = match (self.rust.kind, self.cpp.get_kind() == EntityKind::EnumDecl) {
            (Kind::Enum | Kind::Wrapper, true) | (Kind::Class, false) => return None,
            (Kind::Enum | Kind::Wrapper, false) => {
                "it is no enum in C++; declare it as a `#[repr(C)]` struct or union, or as a class"
            }
            (_, true) => {
                "it is an enum in C++; declare it as one, or as a `#[repr(transparent)]` struct"
            }
            _ if self.model.ast.traits(self.cpp).is_trivial() => return None,
            _ => "it is not trivially copyable in C++; declare it as a `#[class(unsafe(extern))]`",
        };
        Some(problem.into())
    }

    /// The header also knows a type by a typedef or without its namespaces, but RTTI does not.
    pub fn name_problem(&self) -> Option<String> {
        let (cpp, rust) = (names::parsed(self.cpp)?, Name::parse(&self.rust.cpp_name).ok()?);
        let target = self.model.ast.target;
        let is_same_as =
            |keyword| Name { keyword, ..rust.clone() }.type_name(target) == cpp.type_name(target);
        if !is_same_as(cpp.keyword) {
            return Some(format!("its name in C++ is `{cpp}`"));
        }
        let is_struct = self.rust.has("struct");
        let fix = if is_struct { "remove" } else { "add" };
        let has_choice = self.rust.kind == Kind::Class && cpp.keyword != Keyword::Union;
        (has_choice && !is_same_as(Keyword::of_class(is_struct))).then(|| {
            format!("C++ declares it with `{}`; {fix} the option `struct`", cpp.keyword.spelling())
        })
    }

    pub fn bases(&mut self) {
        let (record, rust) = (&self.model[self.cpp], &self.rust.bases);
        if self.rust.kind != Kind::Class || (self.is_partial && rust.is_empty()) {
            return;
        }
        if !record.bases.iter().map(|it| it.is_virtual).eq(rust.iter().map(|it| it.is_virtual)) {
            let name = |base: &Base<'_>| {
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
        for (position, (field, base)) in rust.iter().zip(&record.bases).enumerate() {
            if let Some(name) = names::parsed(base.class) {
                let type_name = name.type_name(self.model.ast.target);
                self.expected.base_class(position, &field.name, &type_name, &spellings(&name));
            }
            self.expected.base(position, &field.name, record.base_offsets[position]);
        }
    }
}

/// The names that a base may go by if RTTI has none for it. The last is that of a Rust struct.
fn spellings(name: &Name) -> Vec<String> {
    let own = name.path.last().filter(|part| part.arguments.is_none());
    let mut all = vec![name.to_string(), format!("{name:#}")];
    all.extend(own.map(|part| part.identifier.clone()));
    all.dedup();
    all
}
