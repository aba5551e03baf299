//! Pairs hand-written virtual methods with those of the header.

use super::{Check, declared::Method, loosely};
use crate::ast::is_destructor;
use clang::Entity;
use std::cmp::Reverse;
use vtable_abi::Abi;

impl<'a, 'tu> Check<'a, 'tu> {
    pub fn methods(&mut self) {
        let members = &self.model[self.cpp].members;
        let mut unmatched: Vec<_> =
            members.iter().copied().filter(Entity::is_virtual_method).collect();
        for method in &self.rust.methods {
            let counterpart = method.is_virtual().then(|| self.counterpart(method, &unmatched));
            self.problems
                .extend(self.link_problem(method, counterpart.clone().and_then(|it| it.ok())));
            match counterpart {
                None => {}
                Some(Ok(found)) => {
                    unmatched.retain(|other| *other != found);
                    self.paired.insert(found, method.name.clone());
                    self.virtual_method(method, found);
                }
                // An implicit destructor overrides too.
                Some(Err(_))
                    if method.name == "drop" && method.attributes.contains_key("overrides") => {}
                Some(Err(problem)) => self.problems.push(problem),
            }
        }
        for missing in unmatched {
            self.problems.extend(self.missing_method(missing));
        }
    }

    fn virtual_method(&mut self, method: &Method, cpp: Entity<'tu>) {
        self.model.slots.get(&cpp).inspect(|index| self.slot(method, **index));
        if !method.could_hold_slot() {
            self.problems.extend(self.result_problem(method, cpp));
            // An override has the convention of what it overrides.
            if method.attributes.contains_key("virt") {
                self.problems.extend(self.convention_problem(method, cpp));
            }
        }
        if cpp.is_pure_virtual_method() && !method.has("pure") {
            self.problems.push(format!("`{}` is pure in C++", method.name));
        }
        if self.is_partial && !method.has("slot") {
            self.problems.extend(self.missing_slot(cpp));
        }
        self.problems.extend(self.final_method_problem(method, cpp));
    }

    fn stated_slot<'m>(&self, method: &'m Method) -> Option<&'m String> {
        let is_itanium = self.model.ast.target.abi == Abi::Itanium;
        method.option("overrides", "slot").filter(|_| is_itanium).or(method.option("virt", "slot"))
    }

    /// An override in a partial class has a number of its own only if it states one.
    fn slot(&mut self, method: &Method, index: usize) {
        let stated = self.stated_slot(method);
        if stated.is_some_and(|stated| stated.parse().is_ok_and(|it: usize| it != index)) {
            self.problems.push(format!("the slot of `{}` in C++ is {index}", method.name));
        }
        if !self.is_partial || stated.is_some() || method.attributes.contains_key("virt") {
            self.expected.slot(&method.name, index);
        }
    }

    /// The `#[virt]` whose options it has, if that is being checked too.
    fn origin(&self, method: &'a Method) -> Option<&'a Method> {
        let is_origin = |it: &&Method| it.name == method.name && it.attributes.contains_key("virt");
        Some(method).filter(is_origin).or_else(|| self.inherited_methods().find(is_origin))
    }

    /// Those of the bases that are being checked too.
    pub fn inherited_methods(&self) -> impl Iterator<Item = &'a Method> {
        let ancestors = self.model.ancestors(self.cpp);
        let bases = self.all.iter().filter(move |pair| ancestors.contains(&pair.cpp));
        bases.flat_map(|pair| &pair.rust.methods)
    }

    fn has_imported_name(&self, method: &Method, candidate: Entity<'tu>) -> bool {
        self.model.names.get(&candidate).is_some_and(|it| it.rust == method.name)
    }

    /// Whether `method` has the C++ name of `candidate`.
    pub fn is_named(&self, method: &'a Method, candidate: Entity<'tu>) -> bool {
        if is_destructor(candidate) {
            return method.name == "drop";
        }
        let stated = self.origin(method).and_then(|it| it.option("virt", "name"));
        let cpp_name = stated.unwrap_or(&method.name);
        self.has_imported_name(method, candidate)
            || candidate.get_name().is_some_and(|name| loosely(&name) == loosely(cpp_name))
    }

    /// Whether `candidate` overrides what a base declares under the name of `method`.
    fn shares_origin(&self, method: &Method, candidate: Entity<'tu>) -> bool {
        (candidate.get_overridden_methods().into_iter().flatten())
            .any(|it| self.paired.get(&it) == Some(&method.name) || self.shares_origin(method, it))
    }

    /// The one of `candidates` that has its C++ name and could take its parameters. Among several,
    /// its origin decides, then its slot, `const` and the order.
    fn counterpart(
        &self,
        method: &'a Method,
        candidates: &[Entity<'tu>],
    ) -> Result<Entity<'tu>, String> {
        let mut named: Vec<_> =
            candidates.iter().copied().filter(|it| self.is_named(method, *it)).collect();
        let slot = self.stated_slot(method).and_then(|stated| stated.parse::<usize>().ok());
        named.sort_by_cached_key(|it| {
            let has_slot = slot.is_some_and(|slot| self.model.slots.get(it) == Some(&slot))
                && (it.is_const_method() || !method.has("const"));
            let is_exact = match self.origin(method) {
                Some(origin) => it.is_const_method() == origin.has("const"),
                None => self.has_imported_name(method, *it),
            };
            Reverse((self.shares_origin(method, *it), has_slot, is_exact))
        });
        let fits = |candidate: &&Entity<'tu>| self.could_take(method, **candidate);
        let holder = named.first().filter(|_| method.could_hold_slot());
        named.iter().find(fits).or(holder).copied().ok_or_else(|| match named.first() {
            Some(first) => method.other_parameters(*first),
            None => format!(
                "C++ has no virtual method for `{}`; remove it, or give its C++ name with \
                 `name = \"…\"`",
                method.name
            ),
        })
    }
}
