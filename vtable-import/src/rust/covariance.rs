//! Overrides that return a pointer to another class.
//!
//! The macros see only how a result is spelled. To them it is covariant if it is written as a pointer,
//! and the last segment of its path differs from that in the base.

use super::{Writer, modules::Path, types::is_const};
use crate::{ast::record_of, model::Model, naming::class_name};
use clang::{Entity, Type};
use std::collections::{HashMap, HashSet};

/// The classes that the methods of a family return, by its origin, if there are several.
pub type Results<'tu> = HashMap<Entity<'tu>, HashSet<Entity<'tu>>>;

pub fn results<'tu>(model: &Model<'_, 'tu>) -> Results<'tu> {
    let mut results = Results::new();
    for (method, name) in model.names.iter().filter(|(method, _)| method.is_virtual_method()) {
        results.entry(name.origin).or_default().extend(returned_class(model, *method));
    }
    results.retain(|_, classes| classes.len() > 1);
    results
}

fn returned_class<'tu>(model: &Model<'_, 'tu>, method: Entity<'tu>) -> Option<Entity<'tu>> {
    let pointee = method.get_result_type()?.get_canonical_type().get_pointee_type()?;
    record_of(pointee).filter(|class| model.is_class(*class))
}

impl<'tu> Writer<'_, 'tu> {
    /// That of `origin`, unless it is covariant between two classes.
    pub fn result_type(&self, member: Entity<'tu>, origin: Entity<'tu>) -> Option<Type<'tu>> {
        let classes = returned_class(self.model, member).zip(returned_class(self.model, origin));
        let is_covariant = classes.is_some_and(|(own, first)| own != first);
        if is_covariant { member } else { origin }.get_result_type()
    }

    /// ` -> *mut T` without typedefs, if the family of `origin` has covariant results.
    pub fn covariant_result(&mut self, origin: Entity<'tu>, ty: Type<'tu>) -> Option<String> {
        let classes = self.covariant.get(&origin)?;
        let pointee = ty.get_canonical_type().get_pointee_type()?;
        let class = record_of(pointee)?;
        let needs_alias = returned_class(self.model, origin) != Some(class)
            && classes.iter().any(|it| *it != class && class_name(*it) == class_name(class));
        let path = if needs_alias { self.alias(class) } else { self.path(class) };
        Some(format!(" -> *{} {path}", if is_const(pointee) { "const" } else { "mut" }))
    }

    /// A second name, which has the modules in it.
    fn alias(&mut self, class: Entity<'tu>) -> String {
        if !self.aliases.contains_key(&class) {
            self.path(class);
            let Path { module, name: own } = self.paths[&class].clone();
            let name = self.modules.claim(
                &module,
                module.iter().rfold(own.clone(), |name, it| format!("{it}_{name}")),
            );
            let docs = "/// For a covariant result, whose name must differ from that in the base.";
            self.modules.add(&module, format!("{docs}\npub use self::{own} as {name};\n"));
            self.aliases.insert(class, Path { module, name });
        }
        self.aliases[&class].from(&self.here)
    }
}
