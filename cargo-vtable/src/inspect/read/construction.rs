//! Tells a class's own tables from construction tables, which have the same RTTI.

use std::collections::HashMap;

use anyhow::Result;

use super::hierarchy::Hierarchy;
use crate::inspect::image::{Image, Word};
use crate::inspect::model::{ClassId, Construction, SlotKind, Table};

/// A primary table and the secondary ones that follow it.
pub struct Group {
    pub class: ClassId,
    pub tables: Vec<Table>,
    /// Whether it is for a complete object, if a symbol says.
    pub is_complete: Option<bool>,
    /// The class in whose construction it is used, if a symbol says.
    pub owner: Option<ClassId>,
}

impl Group {
    pub fn is_abstract(&self) -> bool {
        let mut slots = self
            .tables
            .first()
            .into_iter()
            .chain(self.tables.last())
            .flat_map(|table| &table.slots);
        slots.any(|slot| matches!(slot.kind, SlotKind::Pure | SlotKind::Null))
    }
}

/// Gives each group to its class.
pub fn assign(
    image: &Image<'_>,
    hierarchy: &mut Hierarchy<'_, '_>,
    groups: Vec<Group>,
) -> Result<()> {
    let owners = owners(image, hierarchy, &groups)?;
    let mut groups: Vec<_> = groups.into_iter().zip(owners).collect();
    // The first group of a class becomes its own. Failing a symbol, that is the one with the
    // nearest virtual bases, since a derived class can only push them away.
    groups.sort_by_cached_key(|(group, _)| {
        let entries = hierarchy.classes[group.class].bases.iter().filter_map(|it| it.offset_entry);
        let point = image.base.wrapping_add(group.tables[0].address);
        let distances = entries.filter_map(|entry| image.number(point.wrapping_add_signed(entry)));
        let furthest = distances.chain(group.tables.iter().map(|it| it.offset)).map(|it| it as u64);
        (group.is_complete != Some(true), furthest.max(), group.tables[0].slots.is_empty())
    });
    for (group, owner) in groups {
        let is_open = hierarchy.is_open(group.class);
        let class = &mut hierarchy.classes[group.class];
        let may_be_complete =
            group.is_complete.unwrap_or(owner.is_none() && class.type_info.is_some())
                && group.tables.iter().all(|table| table.offset >= 0);
        if may_be_complete && class.tables.is_empty() {
            class.tables = group.tables;
        } else if is_open || class.parts.iter().any(|part| part.is_virtual) {
            let base = class.name.clone();
            let tables = Construction {
                class: group.class,
                base,
                in_this_class: owner.is_some(),
                tables: group.tables,
            };
            hierarchy.classes[owner.unwrap_or(group.class)].construction_tables.push(tables);
        }
    }
    Ok(())
}

/// The class in whose construction each group is used. A class's VTT points first to its own
/// table, and then to one group for each of its bases that has virtual bases.
fn owners(
    image: &Image<'_>,
    hierarchy: &Hierarchy<'_, '_>,
    groups: &[Group],
) -> Result<Vec<Option<ClassId>>> {
    let by_address: HashMap<u64, usize> = (groups.iter().enumerate())
        .flat_map(|(index, group)| group.tables.iter().map(move |table| (table.address, index)))
        .collect();
    let mut owners: Vec<_> = groups.iter().map(|group| group.owner).collect();
    // The group that starts the current VTT, and the bases that have had no group yet.
    let mut current: Option<(usize, Vec<ClassId>)> = None;
    let mut next = 0;
    for &(at, word) in &image.pointers {
        let Word::Local(target, _) = word else { continue };
        let Some(&index) = by_address.get(&image.relative(target)) else { continue };
        if at != std::mem::replace(&mut next, image.step(at, 1)) {
            current = None;
        }
        let group = &groups[index];
        let class = &hierarchy.classes[group.class];
        image.spend(class.parts.len() + current.as_ref().map_or(0, |(_, bases)| bases.len()))?;
        if owners[index].is_some() || current.as_ref().is_some_and(|&(first, _)| first == index) {
            continue;
        }
        let has_vtt = hierarchy.is_open(class.id) || class.parts.iter().any(|part| part.is_virtual);
        if let Some((first, bases)) = &mut current
            && has_vtt
            && group.is_complete != Some(true)
        {
            let expected = bases.iter().position(|&base| base == class.id);
            if expected.map(|position| bases.swap_remove(position)).is_some()
                || class.type_info.is_none()
            {
                owners[index] = Some(groups[*first].class);
                continue;
            }
        }
        let starts_vtt = has_vtt && group.is_complete != Some(false);
        current = starts_vtt.then(|| (index, class.parts[1..].iter().map(|it| it.class).collect()));
    }
    Ok(owners)
}
