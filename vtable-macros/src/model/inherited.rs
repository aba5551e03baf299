//! The virtual methods that a class inherits, by name.

use super::{Ancestry, summary::MethodSummary};
use std::collections::BTreeMap;
use vtable_abi::ClassId;

/// A subobject of a direct base: that base's position, and the number that its class gives it.
pub type Within = (usize, usize);

/// The declarations of a virtual method on one path through the bases.
pub struct Inherited<'a> {
    /// The class of the nearest.
    pub class: ClassId,
    pub method: &'a MethodSummary,
    /// The subobject of the nearest.
    subobject: Within,
    /// Each that has a signature of its own, with its `result`, the nearest first.
    pub declarations: Vec<(Within, u64)>,
}

pub fn inherited_methods<'a>(
    ancestry: &'a Ancestry,
    bases: &[ClassId],
) -> BTreeMap<&'a str, Vec<Inherited<'a>>> {
    let mut found: BTreeMap<&str, Vec<Inherited<'_>>> = BTreeMap::new();
    for (position, &base) in bases.iter().enumerate() {
        let object = ancestry.hierarchy.object(base);
        for (subobject, class) in object.iter().map(|subobject| subobject.class).enumerate() {
            for method in ancestry[class].methods.iter().filter(|method| method.flags.is_virtual) {
                let paths = found.entry(&method.key).or_default();
                let declaration = (!method.flags.repeats_signature)
                    .then_some(((position, subobject), method.result));
                let above = paths.last_mut().filter(|last| {
                    let (base, nearest) = last.subobject;
                    base == position && object.nonvirtual_part(nearest).contains(&subobject)
                });
                match above {
                    Some(above) => above.declarations.extend(declaration),
                    None => paths.push(Inherited {
                        class,
                        method,
                        subobject: (position, subobject),
                        declarations: Vec::from_iter(declaration),
                    }),
                }
            }
        }
    }
    found
}

/// Whether subclasses can be checked against the first declarations alone. A covariant result and
/// a virtual base make them look at the others too.
pub fn is_repeated(paths: &[Inherited<'_>], result: u64, has_virtual_bases: bool) -> bool {
    let is_plain = |path: &Inherited<'_>| path.declarations.iter().all(|it| it.1 == 0);
    result == 0 && !has_virtual_bases && paths.iter().all(is_plain)
}

/// The declarations that an override with this `result` must agree with.
///
/// Where no result is covariant, a first declaration on each path stands for the rest. A wrong
/// override then does not make the right ones below it wrong.
pub fn to_match(paths: &[Inherited<'_>], result: u64) -> Vec<(Within, u64)> {
    let all = paths.iter().flat_map(|path| &path.declarations);
    if all.clone().all(|&(_, other)| other == result) {
        paths.iter().filter_map(|path| path.declarations.last()).copied().collect()
    } else {
        all.copied().collect()
    }
}
