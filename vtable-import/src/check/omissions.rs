//! Decides which members of the header a declaration may leave out.
//!
//! Calls on an object that C++ made go through C++'s tables, and need no override. The tables that
//! Rust makes, for a subclass or a `ctor!`, hold only what is declared.

use super::{
    Check,
    declared::{Kind, Method},
    shapes::{Scope, Shape},
};
use crate::ast::{
    is_deleted, is_destructor, is_final, is_override, is_protected, objects_in, type_of,
};
use clang::Entity;
use vtable_abi::Abi;

fn overridden(method: Entity<'_>) -> Vec<Entity<'_>> {
    method.get_overridden_methods().unwrap_or_default()
}

fn display(method: Entity<'_>) -> String {
    let qualifier = if method.is_const_method() { " const" } else { "" };
    method.get_display_name().unwrap_or_default() + qualifier
}

impl<'tu> Check<'_, 'tu> {
    /// What is wrong with leaving out this virtual method, if anything.
    pub fn missing_method(&self, method: Entity<'tu>) -> Option<String> {
        let name = display(method);
        if self.is_partial {
            return self.missing_slot(method);
        } else if !is_override(method) {
            return Some(format!("the virtual method `{name}` is missing"));
        }
        let is_as_before = |it: &Entity<'tu>| {
            let result =
                |method: &Entity<'tu>| Some(method.get_result_type()?.get_canonical_type());
            it.is_pure_virtual_method() && result(it) == result(&method)
        };
        let changes_nothing = method.is_pure_virtual_method()
            && overridden(method).iter().all(is_as_before)
            && !self.has_second_slot(method);
        let victim = match self.is_open() && !is_final(self.cpp) {
            _ if is_destructor(method) || is_deleted(method) || changes_nothing => return None,
            true => "a subclass",
            false if self.may_get_rust_tables() => "an object from `ctor!`",
            false => return None,
        };
        let mark = if method.is_pure_virtual_method() { "overrides(pure)" } else { "overrides" };
        Some(format!(
            "the override `{name}` is missing, so {victim} would get the method of a base; \
             declare it with `#[{mark}]` and no body"
        ))
    }

    /// The subclass of a partial class copies the real tables, so an override matters only where
    /// the subclass has a second slot to fill.
    pub fn missing_slot(&self, method: Entity<'tu>) -> Option<String> {
        let can_override = |base: Entity<'tu>| {
            let is_owner = |cpp| Some(cpp) == base.get_semantic_parent();
            let is_elsewhere = !self.all.iter().any(|pair| is_owner(pair.cpp));
            is_elsewhere
                || self.inherited_methods().any(|it| it.is_virtual() && self.is_named(it, base))
        };
        let matters = self.is_open()
            && self.rust.has("slots")
            && !self.rust.bases.is_empty()
            && self.has_second_slot(method)
            && overridden(method).into_iter().any(can_override);
        let (name, slot) = (display(method), self.model.slots.get(&method)?);
        let fix = format!("declare it with `#[overrides(slot = {slot})]`");
        matters.then(|| format!("a subclass would miss the second slot of `{name}`; {fix}"))
    }

    /// Itanium gives one in the first table to an override of a later base's method.
    fn has_second_slot(&self, method: Entity<'tu>) -> bool {
        let primary = |class: &Entity<'tu>| {
            let mut bases = self.model[*class].bases.iter();
            Some(bases.find(|it| !it.is_virtual && self.model[it.class].is_dynamic)?.class)
        };
        let is_in_first_table = |it: &Entity<'tu>| {
            let mut primaries = std::iter::successors(Some(self.cpp), primary);
            primaries.any(|class| self.model[class].members.contains(it))
        };
        self.model.ast.target.abi == Abi::Itanium
            && is_override(method)
            && !is_destructor(method)
            && !overridden(method).iter().any(is_in_first_table)
    }

    /// Whether a `ctor!` can spell it out, or a destructor in Rust run at its level.
    fn may_get_rust_tables(&self) -> bool {
        let sets_vptrs = |it: &Method| {
            it.has_body
                && (it.name == "drop"
                    || it.result.iter().any(|ty| self.is_placed_by(self.scope, ty)))
        };
        !self.rust.has_private_part
            || self.all.iter().any(|pair| pair.file.built.contains(&self.rust.name))
            || self.rust.methods.iter().any(sets_vptrs)
    }

    /// Whether the type is a `Ctor` or `ByValue` of this class.
    fn is_placed_by(&self, scope: Scope<'_>, ty: &str) -> bool {
        let Shape::Object { class, .. } = scope.shape(ty) else { return false };
        self.named(&class) == Some(self.cpp)
    }

    /// Whether Rust may build or destroy one other than through a table of C++.
    fn may_be_owned(&self) -> bool {
        let is_placed = self.all.iter().any(|pair| {
            let scope = Scope { file: pair.file, owner: pair.rust, ..self.scope };
            let mut types =
                pair.rust.methods.iter().flat_map(|it| it.parameters.iter().chain(&it.result));
            types.any(|ty| self.is_placed_by(scope, ty))
        });
        let is_deleted_by_table = self.model.inherits_virtual_destructor(self.cpp)
            || self.destructor().is_some_and(|it| it.is_virtual_method());
        self.is_open() || is_placed || self.may_get_rust_tables() || !is_deleted_by_table
    }

    fn destructor(&self) -> Option<Entity<'tu>> {
        self.model[self.cpp].members.iter().copied().find(|it| is_destructor(*it))
    }

    fn declares(&self, method: &str) -> bool {
        self.rust.methods.iter().any(|it| it.name == method)
    }

    /// Without a `drop`, Rust destroys the bases and the fields that it has types for.
    pub fn missing_destructor(&self) -> Option<String> {
        let (ast, own) = (self.model.ast, self.destructor());
        let is_sealed = self.is_sealed();
        let is_reported =
            !is_sealed && own.is_some_and(|it| it.is_virtual_method() && !is_override(it));
        if self.rust.kind != Kind::Class || self.is_partial || self.declares("drop") || is_reported
        {
            return None;
        }
        let leaks = || {
            self.members().iter().any(|member| {
                let shape = member.rust.map(|field| self.scope.shape(&field.ty));
                let has_type = shape
                    .is_some_and(|it| matches!(it.element(), Shape::Declared(_) | Shape::Unknown));
                !has_type
                    && objects_in(type_of(member.cpp))
                        .is_some_and(|it| !ast.traits(it).trivial_destructor)
            })
        };
        let has_work = match is_sealed {
            true => !ast.traits(self.cpp).trivial_destructor,
            false => leaks() || own.is_some_and(|it| !ast.is_inline_and_empty(it)),
        };
        let mark = if !is_sealed && self.model.inherits_virtual_destructor(self.cpp) {
            "#[overrides] "
        } else {
            ""
        };
        (has_work && !own.is_some_and(is_deleted) && self.may_be_owned()).then(|| {
            format!(
                "the destructor is missing, so Rust would skip it; declare `{mark}fn drop(&self);`"
            )
        })
    }

    pub fn missing_operators(&self) -> Vec<String> {
        let can_be_built =
            self.rust.kind == Kind::Class && (!self.is_partial || self.rust.has("size"));
        let members = self.model[self.cpp].members.iter().filter(|it| !is_protected(**it));
        let names =
            members.filter_map(|it| Some((it.get_name()?, &self.model.names.get(it)?.rust)));
        names
            .filter(|(_, rust)| ["operator_new", "operator_delete"].contains(&rust.as_str()))
            .filter(|(_, rust)| can_be_built && !self.declares(rust) && self.may_be_owned())
            .map(|(cpp, rust)| {
                format!("`{cpp}` is missing, so Rust would use another heap; declare `{rust}`")
            })
            .collect()
    }
}
