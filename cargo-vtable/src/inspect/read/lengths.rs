//! Corrects the tables' lengths, which RTTI does not record, by what related tables imply.

use anyhow::Result;

use crate::inspect::image::{Image, Word};
use crate::inspect::model::{Abi, Class, Slot, SlotKind, Table};

pub fn reconcile(image: &Image<'_>, classes: &mut [Class]) -> Result<()> {
    let shared = shared_vptrs(image, classes)?;
    // A table has at least the slots of each base that shares its vptr. Any that were dropped from
    // its end were null.
    for &(id, index, base) in &shared {
        let inherited = classes[base].tables[0].slots.len();
        restore_nulls(image, &mut classes[id].tables[index], inherited)?;
    }
    for &(id, index, base) in shared.iter().rev() {
        let (bases, derived) = classes.split_at_mut(id);
        let name = bases[base].name.clone();
        let (table, inherited) = (&derived[0].tables[index], &mut bases[base].tables[0]);
        image.spend(inherited.slots.len() + table.slots.len())?;
        // g++ leaves an abstract class's destructor slots null, and in some programs its pure ones.
        // A subclass shows where the destructor is, and a table of its own how long a later base's is.
        let is_abstract = inherited.slots.is_empty()
            || inherited.slots.iter().any(|it| matches!(it.kind, SlotKind::Pure | SlotKind::Null));
        let is_its_table = table.offset != 0 && table.part.as_ref() == Some(&name);
        let destructor = table.slots.iter().position(|it| it.kind == SlotKind::DeletingDestructor);
        let length =
            if is_its_table { table.slots.len() } else { destructor.map_or(0, |it| it + 1) };
        if let Some(missing) = length.checked_sub(inherited.slots.len())
            && derived[0].abi == Abi::Itanium
            && is_abstract
            && nulls_follow(image, inherited, missing)
        {
            inherited.slots.resize(length, Slot::default());
        }
        // What a base seems to have beyond its subclass is the next object in the file.
        if !table.slots.is_empty() && !nulls_follow(image, table, 1) {
            inherited.slots.truncate(table.slots.len());
        }
    }
    // A construction table has the slots of the base's own.
    for id in 0..classes.len() {
        let mut constructions = std::mem::take(&mut classes[id].construction_tables);
        for construction in &mut constructions {
            let own = &classes[construction.class].tables;
            if own.len() == construction.tables.len() {
                for (table, own) in construction.tables.iter_mut().zip(own) {
                    restore_nulls(image, table, own.slots.len())?;
                }
            }
        }
        classes[id].construction_tables = constructions;
    }
    Ok(())
}

fn restore_nulls(image: &Image<'_>, table: &mut Table, length: usize) -> Result<()> {
    while table.slots.len() < length && nulls_follow(image, table, 1) {
        image.spend(16)?;
        table.slots.push(Slot::default());
    }
    Ok(())
}

/// Each class and table whose vptr is also the first of a base with tables, and that base.
fn shared_vptrs(image: &Image<'_>, classes: &[Class]) -> Result<Vec<(usize, usize, usize)>> {
    let mut shared = Vec::new();
    for class in classes {
        for (index, table) in class.tables.iter().enumerate() {
            for part in class.bases_at(table.offset) {
                image.spend(16)?;
                if classes[part.class].tables.first().is_some_and(|first| first.offset == 0) {
                    shared.push((class.id, index, part.class));
                }
            }
        }
    }
    Ok(shared)
}

fn nulls_follow(image: &Image<'_>, table: &Table, count: usize) -> bool {
    let start = image.base.wrapping_add(table.address);
    (table.slots.len()..table.slots.len() + count)
        .all(|index| image.read(image.step(start, index as i64)) == Some(Word::Number(0)))
}
