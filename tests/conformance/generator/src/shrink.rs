//! Makes a failing family small. A build costs seconds, so each one tries many candidates.

use crate::batch::{Failure, Toolchain, Verdict};
use conformance_harness::family::{Class, ClassId, Dispatch, Family, Field, Kind};
use fastrand::Rng;
use std::collections::HashSet;

/// Candidates per build that are one edit away, and that are several away.
const NEAR: usize = 12;
const FAR: usize = 8;

/// A family that fails at the same stage, and passes after any one more edit.
pub fn shrink(
    toolchain: &Toolchain,
    mut family: Family,
    mut failure: Failure,
) -> Result<(Family, Failure), String> {
    let (mut rng, mut tried) = (Rng::with_seed(0), HashSet::new());
    loop {
        let mut candidates: Vec<Family> =
            failure.class.map(|class| needed_by(&family, class)).into_iter().collect();
        candidates.retain(|candidate| *candidate != family && !tried.contains(candidate));
        // Everything else is slow to try until the unrelated classes are gone.
        if candidates.is_empty() {
            let mut near = smaller(&family);
            near.retain(|candidate| !tried.contains(candidate));
            if near.is_empty() {
                return Ok((family, failure));
            }
            near.sort_by_key(weight);
            candidates.extend(near.into_iter().take(NEAR));
            candidates.extend((0..FAR).map(|edits| wander(&family, 2 + edits, &mut rng)));
        }
        let mut is_new = HashSet::new();
        candidates
            .retain(|candidate| !tried.contains(candidate) && is_new.insert(candidate.clone()));

        let verdicts = toolchain.check(&candidates)?;
        let runs = failure.class.is_some();
        for (candidate, verdict) in candidates.into_iter().zip(verdicts) {
            match verdict {
                Verdict::Failed(found) if found.class.is_some() == runs => {
                    if weight(&candidate) < weight(&family) {
                        (family, failure) = (candidate, found);
                    }
                }
                _ => drop(tried.insert(candidate)),
            }
        }
    }
}

/// Every edit lowers it.
fn weight(family: &Family) -> usize {
    let of_class = |class: &Class| {
        let methods = class.methods.iter().map(|method| {
            3 + usize::from(method.dispatch == Dispatch::Pure)
                + usize::from(method.calls_base.is_some())
        });
        let bases = class.bases.iter().map(|base| 3 + usize::from(base.is_virtual));
        let flags = [class.kind != Kind::Rust, class.align.is_some()];
        let parts = methods.chain(bases).chain(flags.map(usize::from));
        5 + 2 * class.fields.len() + parts.sum::<usize>()
    };
    family.classes.iter().map(of_class).sum()
}

fn wander(family: &Family, edits: usize, rng: &mut Rng) -> Family {
    (0..edits).fold(family.clone(), |family, _| rng.choice(smaller(&family)).unwrap_or(family))
}

/// The family without the classes that `class` does not refer to, as far as that is valid.
fn needed_by(family: &Family, class: ClassId) -> Family {
    let mut needed = HashSet::from([class]);
    let mut family = family.clone();
    for id in family.ids().rev() {
        if needed.contains(&id) {
            let pointees = family[id].methods.iter().filter_map(|method| method.pointee);
            needed.extend(family[id].parts().chain(pointees));
        } else {
            remove_class(&mut family, id);
        }
    }
    family
}

/// Takes the class out, and with it the bases, fields and methods that name it.
fn remove_class(family: &mut Family, id: ClassId) {
    family.classes.remove(id);
    let renumber = |other: &mut ClassId| {
        let is_kept = *other != id;
        *other -= usize::from(*other > id);
        is_kept
    };
    for class in &mut family.classes {
        class.bases.retain_mut(|base| renumber(&mut base.class));
        class.methods.retain_mut(|method| method.pointee.as_mut().is_none_or(renumber));
        class.fields.retain_mut(|field| match field {
            Field::Object(member) => renumber(member),
            Field::Value(_) => true,
        });
    }
}

/// The valid families that are one edit smaller.
fn smaller(family: &Family) -> Vec<Family> {
    let mut found = Vec::new();
    let mut edit = |change: &dyn Fn(&mut Family)| {
        let mut edited = family.clone();
        change(&mut edited);
        if !edited.is_valid() {
            let methods = edited.classes.iter_mut().flat_map(|class| &mut class.methods);
            methods.for_each(|method| method.calls_base = None);
        }
        let is_smaller = !edited.classes.is_empty() && weight(&edited) < weight(family);
        if is_smaller && edited.is_valid() && !found.contains(&edited) {
            found.push(edited);
        }
    };
    edit(&|it| it.classes.iter_mut().for_each(|class| class.fields.clear()));
    edit(&|it| it.classes.iter_mut().for_each(|class| class.kind = Kind::Rust));
    for (id, class) in family.classes.iter().enumerate() {
        edit(&|it| remove_class(it, id));
        edit(&|it| it.classes[id].kind = Kind::Rust);
        edit(&|it| it.classes[id].align = None);
        for at in 0..class.bases.len() {
            edit(&|it| _ = it.classes[id].bases.remove(at));
            edit(&|it| it.classes[id].bases[at].is_virtual = false);
        }
        for at in 0..class.fields.len() {
            edit(&|it| _ = it.classes[id].fields.remove(at));
        }
        for (at, method) in class.methods.iter().enumerate() {
            let forget = |class: &mut Class| class.methods.retain(|it| it.key != method.key);
            edit(&|it| it.classes.iter_mut().for_each(forget));
            edit(&|it| forget(&mut it.classes[id]));
            edit(&|it| it.classes[id].methods[at].dispatch = Dispatch::Virtual);
            edit(&|it| it.classes[id].methods[at].calls_base = None);
        }
    }
    found
}
