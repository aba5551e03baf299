//! Final overriders, by C++'s \[class.virtual\].

use super::Member;
use crate::{Object, hierarchy::Key};
use alloc::{collections::BTreeMap, vec::Vec};

/// Finds the overriders that come from outside a virtual base.
#[derive(Default)]
pub(super) struct Dominance {
    /// By virtual base and key: the overriders that no other one dominates.
    found: BTreeMap<(usize, Key), Vec<Member>>,
}

/// The virtual method with this key that the subobject's own class declares.
pub(super) fn declaration(object: &Object<'_>, subobject: usize, key: Key) -> Option<Member> {
    let class = object[subobject].class;
    Some(Member { subobject, class, method: object.hierarchy.find_virtual(class, key)? })
}

impl Dominance {
    /// The final overrider of the methods with this key in the virtual base `root`, unless it lies
    /// within that base.
    pub(super) fn outside(&mut self, object: &Object<'_>, root: usize, key: Key) -> Option<Member> {
        let search = || {
            let mut undominated: Vec<Member> = Vec::new();
            let declarations = (0..object.len()).filter_map(|at| declaration(object, at, key));
            for found in declarations.filter(|found| found.subobject != root) {
                if object.contains(found.subobject, root)
                    && !undominated.iter().any(|it| object.contains(it.subobject, found.subobject))
                {
                    undominated.retain(|it| !object.contains(found.subobject, it.subobject));
                    undominated.push(found);
                }
            }
            undominated
        };
        self.found.entry((root, key)).or_insert_with(search).first().copied()
    }

    /// The final overrider of a method.
    pub(super) fn overrider(&mut self, object: &Object<'_>, method: Member) -> Member {
        let key = object.hierarchy.key(method.class, method.method);
        let parents = core::iter::successors(Some(method.subobject), |&at| object[at].parent);
        let inside = || parents.filter_map(|at| declaration(object, at, key)).last();
        self.outside(object, object[method.subobject].root, key).or_else(inside).unwrap_or(method)
    }

    /// The first two candidates of each method that was found to have several.
    pub(super) fn ambiguities(&self) -> Vec<(Member, Member)> {
        let mut pairs = Vec::new();
        for candidates in self.found.values() {
            if let [first, second, ..] = candidates[..]
                && !pairs.contains(&(first, second))
            {
                pairs.push((first, second));
            }
        }
        pairs
    }
}
