//! The Microsoft rules. Unlike Itanium: an override never adds a slot, the destructor has one,
//! overloads stand together, and `this` points at the base that introduced the method.

use super::{Builder, Role, Table};
use crate::DESTRUCTOR;
use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

/// The subobject that an override takes as `this`, given the first table that holds it.
pub(super) fn this_of(role: Role, first: &Table) -> usize {
    match role {
        Role::Method => first.subobject,
        _ => 0,
    }
}

/// New virtuals are grouped at the first member of their name, virtual or not, and each group is
/// reversed.
pub(super) fn append_slots(builder: &mut Builder<'_>) {
    let mut first_of_name = BTreeMap::new();
    for (index, method) in builder.methods().iter().enumerate() {
        first_of_name.entry(&method.name).or_insert(index);
    }
    let mut new: Vec<_> = builder
        .virtuals()
        .filter(|&(index, _)| builder.result.call_sites[index].is_none())
        .collect();
    new.sort_by_key(|&(index, method)| (first_of_name[&method.name], Reverse(index)));
    for (index, method) in new {
        let role = match &*method.key {
            DESTRUCTOR => Role::ScalarDeletingDestructor,
            _ => Role::Method,
        };
        builder.append(index, &[role]);
    }
}
