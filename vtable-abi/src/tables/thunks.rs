//! The Itanium thunks that the definition of a class brings, for whatever may derive from it.

use super::{Member, Tables, Thunk, builder::Builder, itanium, overriders::declaration};
use crate::{ClassId, Hierarchy};
use alloc::vec::Vec;

/// For each method of `class`: each base that has a slot for it, the declaration behind that slot,
/// and the way from that base.
///
/// That is more than its own tables need. A virtual base that shares the vptr of the class here
/// may lie apart from it in a subclass.
pub fn thunks(
    hierarchy: &Hierarchy,
    built: &[Tables],
    class: ClassId,
) -> Vec<Vec<(usize, Member, Thunk)>> {
    let builder = Builder::new(hierarchy, class, built);
    let object = &builder.object;
    let mut found = alloc::vec![Vec::new(); hierarchy[class].methods.len()];
    for method in hierarchy.virtuals(class) {
        let key = hierarchy.key(class, method);
        for subobject in (1..object.len()).filter(|&at| hierarchy.is_dynamic(object[at].class)) {
            // A base has the slots of its primary base, whether it declares them or not.
            let mut chain = core::iter::successors(Some(subobject), |&at| builder.primary_of(at));
            let Some(declared) = chain.find_map(|at| declaration(object, at, key)) else {
                continue;
            };
            let thunk = match object[subobject].root {
                0 => Some(Thunk::Fixed),
                base => itanium::vcall_word(&builder, base, key)
                    .map(|word| Thunk::Virtual { base, word }),
            };
            found[method].extend(thunk.map(|thunk| (subobject, declared, thunk)));
        }
    }
    found
}
