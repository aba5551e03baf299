//! What C++ says of a program, worked out by brute force and without `vtable-abi`, so that the
//! generator and the shrinker write only what they mean to.

use crate::program::{Program, result};
use std::collections::BTreeSet;
use vtable_abi::{ClassId, DESTRUCTOR, Dispatch, Method};

struct Subobject {
    class: ClassId,
    is_virtual: bool,
    /// One bit for itself and for each of its bases, by position.
    contents: u64,
}

impl Program {
    /// The subobjects of a complete object, which comes last.
    fn subobjects(&self, class: ClassId) -> Vec<Subobject> {
        let mut all = Vec::new();
        self.add_subobject(class, false, &mut all);
        all
    }

    fn add_subobject(&self, class: ClassId, is_virtual: bool, all: &mut Vec<Subobject>) -> u64 {
        if let Some(shared) = all.iter().find(|it| is_virtual && it.is_virtual && it.class == class)
        {
            return shared.contents;
        }
        let bases =
            self[class].bases.iter().map(|it| self.add_subobject(it.class, it.is_virtual, all));
        let contents = bases.fold(0, |union, base| union | base) | 1 << all.len();
        all.push(Subobject { class, is_virtual, contents });
        contents
    }

    fn virtuals(&self, class: ClassId) -> impl Iterator<Item = &Method> {
        self[class].methods.iter().filter(|method| method.dispatch != Dispatch::Static)
    }

    /// For each virtual method of each subobject, destructors aside: its final overriders.
    fn final_overriders(&self, class: ClassId) -> Vec<Vec<&Method>> {
        let subobjects = self.subobjects(class);
        let methods =
            subobjects.iter().flat_map(|at| self.virtuals(at.class).map(|it| (at.contents, it)));
        let methods: Vec<_> = methods.filter(|(_, method)| method.key != DESTRUCTOR).collect();
        let overrides = |upper: &(u64, &Method), lower: &(u64, &Method)| {
            upper.0 & lower.0 == lower.0 && upper.1.key == lower.1.key
        };
        let is_final = |it: &&_| methods.iter().filter(|other| overrides(other, it)).count() == 1;
        let finals: Vec<_> = methods.iter().filter(is_final).collect();
        let of = |method| finals.iter().filter(|it| overrides(it, method)).map(|it| it.1).collect();
        methods.iter().map(of).collect()
    }

    /// The keys that have no unique final overrider, which makes the class ill-formed.
    pub fn ambiguous_keys(&self, class: ClassId) -> BTreeSet<String> {
        let several = self.final_overriders(class).into_iter().filter(|found| found.len() > 1);
        several.map(|found| found[0].key.clone()).collect()
    }

    pub fn is_abstract(&self, class: ClassId) -> bool {
        let overriders = self.final_overriders(class).into_iter().flatten();
        overriders.chain(&self[class].methods).any(|method| method.dispatch == Dispatch::Pure)
    }

    /// Without a virtual base the class might become a POD, and clang emits its tables only for an
    /// object of it.
    pub fn may_omit_constructor(&self, class: ClassId) -> bool {
        self.has_virtual_base(class) && !self.is_abstract(class)
    }

    /// Nothing refers to the Itanium tables of an abstract class with a virtual base, so only a key
    /// function makes clang emit them.
    pub fn lacks_key_function(&self, class: ClassId) -> bool {
        !self[class].has_key_function() && self.has_virtual_base(class) && self.is_abstract(class)
    }

    fn has_virtual_base(&self, class: ClassId) -> bool {
        self[class].bases.iter().any(|base| base.is_virtual || self.has_virtual_base(base.class))
    }

    /// The candidates that have, as an unambiguous base, the result of every method with this key
    /// that the class inherits.
    pub fn covariant_results(
        &self,
        class: ClassId,
        key: &str,
        candidates: impl Iterator<Item = ClassId>,
    ) -> Vec<ClassId> {
        let bases = self.subobjects(class).into_iter().filter(|it| it.class != class);
        let overridden = bases.flat_map(|it| self.virtuals(it.class)).filter(|it| it.key == key);
        let required: BTreeSet<ClassId> = overridden.filter_map(result).collect();
        let suits = |&candidate: &ClassId| {
            let parts = self.subobjects(candidate);
            required.iter().all(|&base| parts.iter().filter(|it| it.class == base).count() == 1)
        };
        candidates.filter(suits).collect()
    }

    /// Whether the class keeps the rules of the generator that clang does not enforce.
    pub fn is_testable(&self, class: ClassId) -> bool {
        let is_covariant = |method: &Method| {
            let own = result(method).into_iter();
            self.covariant_results(class, &method.key, own.clone()).len() == own.len()
        };
        self.virtuals(class).all(is_covariant)
            && !self.lacks_key_function(class)
            && (!self[class].omits_constructor || self.may_omit_constructor(class))
    }
}
