//! Final overriders, by C++'s \[class.virtual\].

use super::Member;
use crate::{Object, Subobject, hierarchy::Key};
use alloc::{collections::BTreeMap, vec, vec::Vec};

/// Finds the overriders that come from outside a virtual base.
#[derive(Default)]
pub(super) struct Dominance {
    /// By key: the virtual methods of all subobjects. Filled on first use.
    declarations: Vec<Vec<Member>>,
    /// By virtual base and key: the overriders that no other one dominates.
    found: BTreeMap<(usize, Key), Vec<Member>>,
}

/// The virtual method with this key that the subobject's own class declares.
pub(super) fn declaration(object: &Object<'_>, subobject: usize, key: Key) -> Option<Member> {
    let class = object[subobject].class;
    Some(Member { subobject, class, method: object.hierarchy.find_virtual(class, key)? })
}

fn declarations(object: &Object<'_>) -> Vec<Vec<Member>> {
    let mut by_key = vec![Vec::new(); object.hierarchy.key_count()];
    for (subobject, &Subobject { class, .. }) in object.iter().enumerate() {
        for method in object.hierarchy.virtuals(class) {
            by_key[object.hierarchy.key(class, method)].push(Member { subobject, class, method });
        }
    }
    by_key
}

impl Dominance {
    /// The final overrider of the methods with this key in the virtual base `root`, unless it lies
    /// within that base.
    pub(super) fn outside(&mut self, object: &Object<'_>, root: usize, key: Key) -> Option<Member> {
        if self.declarations.is_empty() {
            self.declarations = declarations(object);
        }
        let declarations = match &self.declarations[key][..] {
            [_] => return None,
            [own, ..] if own.subobject == 0 => return (root != 0).then_some(*own),
            several => several,
        };
        let search = || {
            let mut undominated: Vec<Member> = Vec::new();
            for &found in declarations.iter().filter(|found| found.subobject != root) {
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
        let outside = self.outside(object, object[method.subobject].root, key);
        // The outermost of its parents has the lowest number.
        let is_parent =
            |it: &Member| object.nonvirtual_part(it.subobject).contains(&method.subobject);
        outside.or_else(|| self.declarations[key].iter().copied().find(is_parent)).unwrap_or(method)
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
