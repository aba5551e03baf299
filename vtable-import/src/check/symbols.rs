//! Holds each `link_name` to the member that has its symbol.

use super::{Check, declared::Method, shapes::Shape};
use crate::ast::{is_destructor, is_function, names, type_of};
use clang::{Entity, EntityKind};
use vtable_abi::names::Special;

/// The same for both variants of a constructor or destructor.
fn as_base(symbol: &str) -> String {
    symbol.replace("C1", "C2").replace("D1", "D2")
}

impl<'tu> Check<'_, 'tu> {
    /// What is wrong with a `link_name`. `slot` is the virtual method that `method` stands for.
    pub fn link_problem(&self, method: &Method, slot: Option<Entity<'tu>>) -> Option<String> {
        let (name, symbol) = (&method.name, method.option("link_name", "")?);
        let Some((class, found)) = self.member_with(symbol) else {
            return (!self.is_implicit(method, symbol))
                .then(|| format!("no member has the symbol of `{name}`, {symbol}"));
        };
        let is_constructor = found.get_kind() == EntityKind::Constructor;
        let needs_receiver = !is_constructor && !found.is_static_method();
        let other = found.get_display_name().unwrap_or_default();
        let is_special = is_constructor || is_destructor(found);
        if class != self.cpp && (is_special || method.is_virtual()) {
            Some(format!("`{name}` has the symbol of `{}::{other}`", names::spelled(class)))
        } else if slot.is_some_and(|slot| slot != found) || is_destructor(found) != (name == "drop")
        {
            Some(format!("`{name}` has the symbol of `{other}`"))
        } else if method.is_virtual() {
            None
        } else if !is_function(found) {
            self.data_problem(method, found)
        } else if method.has_receiver != needs_receiver {
            let verb = if needs_receiver { "takes" } else { "takes no" };
            Some(format!("`{name}` {verb} `&self` in C++"))
        } else if needs_receiver && !self.starts_with(self.cpp, class) {
            let base = names::spelled(class);
            Some(format!(
                "`{name}` belongs to `{base}`, which has another address; declare it there"
            ))
        } else if !self.could_take(method, found) {
            Some(method.other_parameters(found))
        } else if is_special {
            None
        } else {
            self.result_problem(method, found).or_else(|| self.convention_problem(method, found))
        }
    }

    fn data_problem(&self, method: &Method, variable: Entity<'tu>) -> Option<String> {
        let (cpp, name) = (type_of(variable), &method.name);
        match self.scope.shape(method.result.as_deref().unwrap_or_default()) {
            _ if !method.has("data") => {
                Some(format!("`{name}` is data in C++; add `#[method(data)]`"))
            }
            Shape::Pointer(rust) if !self.could_point(cpp, &rust) => {
                Some(format!("`{name}` has the type `{}` in C++", cpp.get_display_name()))
            }
            _ => None,
        }
    }

    /// The member, which may be inherited, and its class.
    fn member_with(&self, symbol: &str) -> Option<(Entity<'tu>, Entity<'tu>)> {
        let classes = self.model.ancestors(self.cpp).into_iter().chain([self.cpp]);
        let records = classes.filter_map(|class| Some((class, self.model.record(class)?)));
        let members = records.flat_map(|(class, it)| it.members.iter().map(move |it| (class, *it)));
        let linked =
            members.filter(|(_, it)| is_function(*it) || it.get_kind() == EntityKind::VarDecl);
        let symbols: Vec<_> = linked.map(|found| (self.model.ast.symbol(found.1), found)).collect();
        // A class may itself be named `C1`.
        let exact = symbols.iter().find(|it| it.0 == symbol);
        exact.or_else(|| symbols.iter().find(|it| as_base(&it.0) == as_base(symbol))).map(|it| it.1)
    }

    /// Whether `method` stands for a member that the compiler declares, and has its symbol.
    fn is_implicit(&self, method: &Method, symbol: &str) -> bool {
        let (model, class) = (self.model, self.cpp);
        let declared = model.ast.declared(class).iter().copied().find(|it| is_destructor(*it));
        let member = if method.name == "drop" {
            let is_virtual = declared.is_some_and(|it| it.is_virtual_method())
                || model.inherits_virtual_destructor(class);
            Special::Destructor { is_virtual }
        } else if method.has_receiver
            || !method.parameters.is_empty()
            || model.ast.declares_constructors(class)
        {
            return false;
        } else {
            Special::DefaultConstructor
        };
        let implicit = names::implicit_symbol(class, member, model.ast.target);
        implicit.is_some_and(|it| as_base(&it) == as_base(symbol))
    }

    /// Whether `base` is `class`, has its address in every object, or has no use for an address.
    fn starts_with(&self, class: Entity<'tu>, base: Entity<'tu>) -> bool {
        let record = &self.model[class];
        let mut bases = record.bases.iter().zip(&record.base_offsets);
        class == base
            || self.model[base].is_empty
            || bases.any(|(it, at)| !it.is_virtual && *at == 0 && self.starts_with(it.class, base))
    }
}
