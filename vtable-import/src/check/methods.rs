//! Pairs hand-written methods with those of the header.

use super::{Check, declared::Method, loosely};
use crate::{
    ast::{is_destructor, is_function, is_override},
    naming::methods::signature,
};
use clang::{Entity, EntityKind};
use vtable_abi::Abi;

impl Method {
    fn option(&self, attribute: &str, option: &str) -> Option<&String> {
        self.attributes.get(attribute)?.get(option)
    }

    fn is_virtual(&self) -> bool {
        self.attributes.contains_key("virt") || self.attributes.contains_key("overrides")
    }
}

impl<'tu> Check<'_, 'tu> {
    pub fn methods(&mut self) {
        let members = &self.model[self.cpp].members;
        let mut unmatched: Vec<_> =
            members.iter().copied().filter(Entity::is_virtual_method).collect();
        for method in &self.rust.methods {
            let counterpart = method.is_virtual().then(|| self.counterpart(method, &unmatched));
            self.problems
                .extend(self.link_problem(method, counterpart.clone().and_then(|it| it.ok())));
            let Some(counterpart) = counterpart else { continue };
            match counterpart {
                Ok(found) => {
                    unmatched.retain(|other| *other != found);
                    self.model.slots.get(&found).inspect(|index| self.slot(method, **index));
                    if !method.could_hold_slot() {
                        self.problems.extend(method.result_problem(self.model.ast, found));
                    }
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
        for missing in unmatched.iter().filter(|it| !is_override(**it) && !self.rust.is_partial) {
            let name = missing.get_display_name().unwrap_or_default();
            self.problems.push(format!("the virtual method `{name}` is missing"));
        }
    }

    /// An override in a partial class has a number of its own only if it states one.
    fn slot(&mut self, method: &Method, index: usize) {
        let is_itanium = self.model.ast.target.abi == Abi::Itanium;
        let stated = method.option("overrides", "slot").filter(|_| is_itanium);
        let stated = stated.or(method.option("virt", "slot"));
        if stated.is_some_and(|stated| stated.parse().is_ok_and(|it: usize| it != index)) {
            self.problems.push(format!("the slot of `{}` in C++ is {index}", method.name));
        }
        if !self.rust.is_partial || stated.is_some() || method.attributes.contains_key("virt") {
            self.expected.slot(&method.name, index);
        }
    }

    /// What is wrong with a `link_name`. `slot` is the virtual method that `method` stands for.
    fn link_problem(&self, method: &Method, slot: Option<Entity<'tu>>) -> Option<String> {
        let (ast, name, symbol) = (self.model.ast, &method.name, method.option("link_name", "")?);
        let Some(found) = self.member_with(symbol) else {
            return Some(format!("no member has the symbol of `{name}`, {symbol}"));
        };
        let is_constructor = found.get_kind() == EntityKind::Constructor;
        let needs_receiver = !is_constructor && !found.is_static_method();
        let is_same = |slot| match is_destructor(slot) {
            true => is_destructor(found),
            false => is_function(found) && signature(slot) == signature(found),
        };
        if method.is_virtual() {
            let other = found.get_display_name().unwrap_or_default();
            slot.filter(|slot| !is_same(*slot))
                .map(|_| format!("`{name}` has the symbol of `{other}`"))
        } else if !is_function(found) {
            None
        } else if method.has_receiver != needs_receiver {
            Some(format!(
                "`{name}` {} `&self` in C++",
                if needs_receiver { "takes" } else { "takes no" }
            ))
        } else if !method.could_take(ast, found) {
            Some(other_parameters(method, found))
        } else {
            method.result_problem(ast, found).filter(|_| !is_constructor)
        }
    }

    /// The symbol may be that of an inherited member, or of another variant of a constructor.
    fn member_with(&self, symbol: &str) -> Option<Entity<'tu>> {
        let classes = self.model.ancestors(self.cpp).into_iter().chain([self.cpp]);
        let members =
            classes.filter_map(|class| self.model.record(class)).flat_map(|it| &it.members);
        let mut linked =
            members.copied().filter(|it| is_function(*it) || it.get_kind() == EntityKind::VarDecl);
        let as_base = symbol.replace("C1", "C2").replace("D1", "D2");
        linked.find(|member| {
            self.model.ast.symbol(*member).replace("C1", "C2").replace("D1", "D2") == as_base
        })
    }

    /// The first of `candidates` that has its C++ name and could take its parameters.
    fn counterpart(
        &self,
        method: &Method,
        candidates: &[Entity<'tu>],
    ) -> Result<Entity<'tu>, String> {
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
        let fits = |candidate: &&Entity<'tu>| method.could_take(self.model.ast, **candidate);
        let is_const = method.option("virt", "const").is_some();
        let exact = named.iter().filter(fits).find(|it| it.is_const_method() == is_const);
        let holder = named.first().filter(|_| method.could_hold_slot());
        exact.or(named.iter().find(fits)).or(holder).copied().ok_or_else(|| match named.first() {
            Some(first) => other_parameters(method, *first),
            None => format!("C++ has no virtual method for `{}`; remove it, or give its C++ name with `name = \"…\"`", method.name),
        })
    }
}

fn other_parameters(method: &Method, cpp: Entity<'_>) -> String {
    let cpp = cpp.get_display_name().unwrap_or_default();
    format!("`{}` has other parameters in C++: `{cpp}`", method.name)
}
