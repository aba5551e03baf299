//! Gives the methods of all classes names that do not clash.
//!
//! A name depends on the method's signature and on whether it has a namesake, never on its
//! position. Methods that override one another form a family, which has one name.

use super::Model;
use crate::naming::methods::{LAST_STEP, is_named, name_at, signature};
use clang::Entity;
use std::collections::{BTreeMap, HashMap};

pub struct MethodName<'tu> {
    pub rust: String,
    /// The first declaration in its family, whose parameter types all of them take.
    pub origin: Entity<'tu>,
}

struct Family<'tu> {
    origin: Entity<'tu>,
    /// How far the name has been lengthened to tell it from others.
    step: usize,
    /// Its snake case is that of another C++ name, as with `OK` and `ok`.
    keeps_case: bool,
    name: String,
}

pub fn method_names<'tu>(model: &Model<'_, 'tu>) -> HashMap<Entity<'tu>, MethodName<'tu>> {
    let (mut families, mut family_of) = (Vec::<Family<'tu>>::new(), HashMap::new());
    let own = |class: Entity<'tu>| model[class].members.iter().copied().filter(|it| is_named(*it));
    for method in model.order.iter().flat_map(|class| own(*class)) {
        let overridden = method.get_overridden_methods().unwrap_or_default();
        let inherited: Vec<usize> =
            overridden.iter().filter_map(|it| family_of.get(it).copied()).collect();
        let family = inherited.iter().copied().min().unwrap_or_else(|| {
            families.push(Family {
                origin: method,
                step: 0,
                keeps_case: false,
                name: name_at(method, 0, false),
            });
            families.len() - 1
        });
        if inherited.len() > 1 {
            family_of.values_mut().filter(|it| inherited.contains(it)).for_each(|it| *it = family);
        }
        family_of.insert(method, family);
    }

    // In each class: its own families, and those whose slots it inherits.
    let visible = |&class: &Entity<'tu>| {
        let inherited = model
            .ancestors(class)
            .into_iter()
            .filter(|it| model.record(*it).is_some())
            .flat_map(own);
        let all = inherited.filter(Entity::is_virtual_method).map(|it| (family_of[&it], true));
        let mut all: BTreeMap<usize, bool> = all.collect();
        for method in own(class) {
            all.entry(family_of[&method]).or_insert(false);
        }
        all
    };
    let visible: Vec<_> = model.order.iter().map(visible).collect();
    while visible.iter().fold(false, |any, in_class| lengthen(&mut families, in_class) | any) {}

    let named = |(method, family): (Entity<'tu>, usize)| {
        let Family { origin, name, .. } = &families[family];
        (method, MethodName { rust: name.clone(), origin: *origin })
    };
    family_of.into_iter().map(named).collect()
}

/// Lengthens the names that clash in one class until none does. Returns whether any did.
fn lengthen(families: &mut [Family<'_>], is_inherited: &BTreeMap<usize, bool>) -> bool {
    let mut has_changed = false;
    loop {
        let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
        for &family in is_inherited.keys() {
            namesakes.entry(&families[family].name).or_default().push(family);
        }
        let (mut clashing, mut respelled) = (Vec::new(), Vec::new());
        for group in namesakes.into_values().filter(|group| group.len() > 1) {
            let (inherited, own): (Vec<usize>, _) = group.iter().partition(|it| is_inherited[it]);
            // Two bases may share a name if one override would replace both methods.
            let signature_of = |family: &usize| signature(families[*family].origin);
            let agree = inherited.windows(2).all(|it| signature_of(&it[0]) == signature_of(&it[1]));
            let cpp_name = |family: &usize| families[*family].origin.get_name();
            let are_overloads = group.windows(2).all(|it| cpp_name(&it[0]) == cpp_name(&it[1]));
            let changing = if agree { own } else { group };
            let can_respell = |it: &usize| {
                let Family { origin, step, keeps_case, name } = &families[*it];
                !are_overloads && !keeps_case && name_at(*origin, *step, true) != *name
            };
            match changing.iter().any(can_respell) {
                true => respelled.extend(changing.into_iter().filter(can_respell)),
                false => clashing.extend(changing),
            }
        }
        clashing.retain(|&family| families[family].step < LAST_STEP);
        if clashing.is_empty() && respelled.is_empty() {
            return has_changed;
        }
        has_changed = true;
        clashing.iter().for_each(|&family| families[family].step += 1);
        respelled.iter().for_each(|&family| families[family].keeps_case = true);
        for family in clashing.into_iter().chain(respelled) {
            let family = &mut families[family];
            family.name = name_at(family.origin, family.step, family.keeps_case);
        }
    }
}
