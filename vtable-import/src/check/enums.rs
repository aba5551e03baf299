//! Pairs hand-written variants and constants with the enumerators of the header.

use super::{Check, declared::Kind, loosely};
use crate::ast::type_of;
use clang::{Entity, EntityKind};
use heck::ToSnakeCase;

struct Enumerator {
    name: String,
    /// Its name without the first word, the first two and so on, while most others start alike.
    stems: Vec<String>,
    value: i128,
}

fn enumerators(declaration: Entity<'_>) -> Vec<Enumerator> {
    let underlying = declaration.get_enum_underlying_type();
    let is_signed = underlying.is_some_and(|ty| ty.get_canonical_type().is_signed_integer());
    let mut constants = declaration.get_children();
    constants.retain(|it| it.get_kind() == EntityKind::EnumConstantDecl);
    let words: Vec<_> =
        constants.iter().map(|it| it.get_name().unwrap_or_default().to_snake_case()).collect();
    let is_common =
        |start: &str| 2 * words.iter().filter(|it| it.starts_with(start)).count() > words.len();
    let read = |(constant, own): (&Entity<'_>, &String)| {
        let (signed, unsigned) = constant.get_enum_constant_value()?;
        let splits = own.match_indices('_').map(|(at, _)| own.split_at(at + 1));
        Some(Enumerator {
            name: constant.get_name()?,
            stems: splits.take_while(|it| is_common(it.0)).map(|it| loosely(it.1)).collect(),
            value: if is_signed { signed.into() } else { unsigned.into() },
        })
    };
    constants.iter().zip(&words).filter_map(read).collect()
}

fn counterpart<'a>(name: &str, all: &'a [Enumerator]) -> Option<&'a Enumerator> {
    let loose = loosely(name);
    (all.iter().find(|it| it.name == name))
        .or_else(|| all.iter().find(|it| loosely(&it.name) == loose))
        .or_else(|| all.iter().find(|it| it.stems.contains(&loose)))
}

impl Check<'_, '_> {
    pub fn enumeration(&mut self) {
        self.measures();
        let (all, ty, wrapped) =
            (enumerators(self.cpp), type_of(self.cpp), self.rust.fields.first());
        let inner = wrapped.map(|field| format!(".{}", field.name)).unwrap_or_default();
        if wrapped.is_some_and(|field| !self.could_pass(ty, &self.scope.shape(&field.ty))) {
            let underlying = self.cpp.get_enum_underlying_type().unwrap_or(ty);
            self.problems
                .push(format!("its underlying type in C++ is `{}`", underlying.get_display_name()));
        }
        let (mut held, mut unpaired) = (Vec::new(), Vec::new());
        for name in &self.rust.values {
            match counterpart(name, &all) {
                Some(found) => {
                    self.expected.value(name, &inner, &[found.value]);
                    held.push(found.value);
                }
                None => unpaired.push(name),
            }
        }
        // A wrapper holds any value, and so does an enum that lists none.
        if self.rust.kind == Kind::Enum && !all.is_empty() {
            self.other_values(&all, held, &unpaired);
        }
    }

    /// The variants that pair up with no name must have just the values that are left.
    fn other_values(&mut self, all: &[Enumerator], mut held: Vec<i128>, unpaired: &[&String]) {
        let (paired, mut missing) = (held.len(), Vec::new());
        for Enumerator { name, value, .. } in all {
            if !held.contains(value) {
                held.push(*value);
                missing.push(format!("`{name} = {value}`"));
            }
        }
        if missing.len() > unpaired.len() {
            self.problems.push(format!(
                "it has no variant named for {}; add what is missing, or declare it as a \
                 `#[repr(transparent)]` struct, which holds any value",
                missing.join(", ")
            ));
        } else if missing.len() < unpaired.len() {
            let names: Vec<_> = unpaired.iter().map(|name| format!("`{name}`")).collect();
            self.problems.push(format!("C++ has no enumerator named for {}", names.join(", ")));
        } else {
            unpaired.iter().for_each(|name| self.expected.value(name, "", &held[paired..]));
        }
    }
}
