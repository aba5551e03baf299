//! The classes for which clang is no oracle.

use crate::compare::paths;
use crate::model::Model;
use crate::oracle::{Layout, Oracle, Table};
use crate::program::{Type, field_name};
use std::collections::{HashMap, HashSet};
use vtable_abi::{Abi, ClassId};

/// Whether the choice of the class's primary base meets one that is nearly empty for only one of
/// clang and the ABI's text. Clang goes by size. The text, g++ and we ask that every empty base be at
/// offset 0, however large it is.
pub fn has_disputed_primary(
    model: &Model<'_>,
    layouts: &HashMap<String, Layout>,
    class: ClassId,
) -> bool {
    let Model { program, hierarchy, target, .. } = model;
    let is_disputed = |base: ClassId| {
        let (layout, object) = (&layouts[&program[base].qualified()], hierarchy.object(base));
        let paths = paths(model, base);
        let by_text = object.nonvirtual_part(0).all(|at| {
            program[object[at].class].fields.is_empty()
                && (at == 0 || layout.offsets[&paths[at]] == 0)
        });
        by_text != (layout.base_size == target.pointer_size())
    };
    let mut candidates = model.tables[class].primary_candidates.iter();
    candidates.any(|&(base, _)| is_disputed(base))
}

/// Whether clang has moved a Microsoft member away from an empty object at the very end of the
/// member before it. That ABI has no such rule, and clang applies it only at offsets below the
/// size of the largest empty class in sight.
pub fn separates_members(model: &Model<'_>, clang: &Layout, class: ClassId) -> bool {
    let fields = model.layouts[class].fields;
    let is_moved = |&at: &usize| clang.offsets[&field_name(at)] != fields[at].offset;
    let empties = |at: usize| {
        match model.program[class].fields[at].element {
            Type::Class(member) => model.program.needs(member),
            Type::Scalar(_) => Vec::new(),
        }
        .into_iter()
        .filter(|&part| model.hierarchy.is_empty(part))
    };
    model.target.abi == Abi::Microsoft
        && (0..fields.len()).find(is_moved).is_some_and(|at| {
            at > 0 && empties(at).any(|empty| empties(at - 1).any(|other| other == empty))
        })
}

/// Clang's tables of a class in address order, each Microsoft one with a subobject that has it.
pub fn tables_by_address<'a>(
    model: &Model<'_>,
    clang: &'a Oracle,
    class: ClassId,
) -> Vec<(usize, &'a Table)> {
    let object = model.hierarchy.object(class);
    let step = |at, name: &String| {
        object
            .bases(at)
            .find(|&base| model.program[object[base].class].qualified() == *name)
            .unwrap()
    };
    let tables = clang.tables(model.program[class].qualified(), None).iter();
    let mut tables: Vec<_> = tables.map(|table| (table.path.iter().fold(0, step), table)).collect();
    tables.sort_by_key(|&(subobject, _)| model.layouts[class].offset_of(subobject));
    tables
}

/// The numbers of clang's Microsoft tables that lack a covariant slot which the same table has in a
/// direct base. Clang builds each table along one path, and may pick one that misses the slot.
pub fn tables_that_lose_a_slot(model: &Model<'_>, clang: &Oracle, class: ClassId) -> Vec<usize> {
    let (own, inherited) =
        (tables_by_address(model, clang, class), inherited_tables(model, clang, class));
    let loses = |&number: &usize| {
        let (subobject, new) = (own[number].0, signatures(own[number].1));
        inherited.iter().filter(|(at, _)| *at == subobject).any(|(_, table)| {
            let old = signatures(table);
            // An override adds a slot wherever its method has a covariant one.
            let lacks_own = |&(key, result): &(&str, Option<_>)| {
                result.is_some()
                    && model.program[class].find(key).is_some()
                    && new[old.len()..].iter().all(|added| added.0 != key)
            };
            !new.starts_with(&old) || old.iter().any(lacks_own)
        })
    };
    (0..own.len()).filter(loses).collect()
}

/// Whether, of any two versions that the direct bases have of one table, one extends the other.
pub fn bases_agree(model: &Model<'_>, clang: &Oracle, class: ClassId) -> bool {
    let tables = inherited_tables(model, clang, class);
    tables.iter().all(|(at, left)| {
        tables
            .iter()
            .all(|(other, right)| at != other || extends(left, right) || extends(right, left))
    })
}

fn inherited_tables<'a>(
    model: &Model<'_>,
    clang: &'a Oracle,
    class: ClassId,
) -> Vec<(usize, &'a Table)> {
    let object = &model.hierarchy.object(class);
    let of_base = |base: usize| {
        let tables = tables_by_address(model, clang, object[base].class).into_iter();
        tables.map(move |(at, table)| (object.embed(base, at), table))
    };
    object.bases(0).flat_map(of_base).collect()
}

fn extends(longer: &Table, shorter: &Table) -> bool {
    signatures(longer).starts_with(&signatures(shorter))
}

/// The method of each slot and, for a covariant one, its result.
fn signatures(table: &Table) -> Vec<(&str, Option<&String>)> {
    let mut seen = HashSet::new();
    let keys = table.slots.iter().map(|slot| {
        let key = slot.function.trim_end_matches(" [pure]").rsplit("::").next().unwrap();
        if key.starts_with('~') { "~" } else { key }
    });
    let results = keys.zip(&table.results);
    results.map(|(key, result)| (key, result.as_ref().filter(|_| !seen.insert(key)))).collect()
}
