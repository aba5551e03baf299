//! Finds Itanium's tables: an offset-to-top, a pointer to a class's `type_info`, and the slots.

use anyhow::Result;

use super::construction::{self, Group};
use super::hierarchy::{Hierarchy, LARGEST_OBJECT};
use super::itanium::{Form, Records, form};
use super::slots::Slots;
use crate::inspect::image::{Image, Symbol, Word};
use crate::inspect::model::{Abi, ClassId, SlotKind, Table};

struct Candidate {
    /// The address of slot 0.
    point: u64,
    class: ClassId,
    offset: i64,
}

pub fn read<'a>(
    image: &Image<'a>,
    records: &Records,
    hierarchy: &mut Hierarchy<'_, 'a>,
    slots: &mut Slots<'_, 'a>,
) -> Result<()> {
    let candidates = candidates(image, records, hierarchy)?;
    for table in records.keys().filter_map(|&record| image.pointer(record)) {
        slots.code.learn_from_destructor(image.step(table, 1))?;
    }
    // g++ refers weakly to `__cxa_pure_virtual`, which only a shared ELF runtime is sure to define.
    let names_pure_slots = !image.is_pe
        && records.keys().any(|&record| matches!(image.read(record), Some(Word::Import(..))));
    let mut groups: Vec<Group> = Vec::new();
    for (index, &Candidate { point, class, offset }) in candidates.iter().enumerate() {
        let continues = offset != 0 && groups.last().is_some_and(|group| group.class == class);
        if offset != 0 && !continues {
            continue;
        }
        let symbol = table_symbol(image, point);
        let symbol_end =
            symbol.filter(|it| it.size > 0).map(|it| it.address.saturating_add(it.size));
        let next = candidates.get(index + 1).map_or(u64::MAX, |next| image.step(next.point, -2));
        let mut found =
            slots.read(hierarchy, class, point, next.min(symbol_end.unwrap_or(next)))?;

        image.spend(
            hierarchy.classes[class].parts.len()
                + groups.last().map_or(0, |it| it.tables[0].slots.len()),
        )?;
        let has_virtual_bases = hierarchy.is_open(class)
            || hierarchy.classes[class].parts.iter().any(|it| it.is_virtual);
        let is_null = |index: usize| found[index].kind == SlotKind::Null;
        let is_abstract = found.iter().any(|slot| slot.kind == SlotKind::Pure)
            || groups.last().filter(|_| continues).is_some_and(Group::is_abstract);
        let mut length = found.len();
        let end = image.step(point, length as i64);
        // Only virtual bases put offsets between the tables of a group.
        let is_continued = !has_virtual_bases
            && end == next
            && candidates
                .get(index + 1)
                .is_some_and(|next| next.class == class && next.offset != 0);
        if symbol_end != Some(end) && !is_continued {
            // Null slots look like padding, or like the start of the next table.
            if names_pure_slots && !is_abstract && !has_virtual_bases {
                length = (0..length).find(|&index| is_null(index)).unwrap_or(length);
            }
            let last = (0..length).rfind(|&index| !is_null(index)).map_or(0, |last| last + 1);
            // g++ leaves an abstract class's two destructor slots null.
            let lacks_destructor = !(0..last)
                .any(|index| is_null(index) || found[index].kind == SlotKind::DeletingDestructor);
            let ends_in_destructor = is_abstract && lacks_destructor && length == last + 2;
            length = if ends_in_destructor { length } else { last };
        }
        let has_room = !found.is_empty() && !names_pure_slots;
        found.truncate(length);
        if found.is_empty() && !has_virtual_bases && !continues && symbol.is_none() && !has_room {
            continue;
        }

        let table = Table { address: image.relative(point), offset, part: None, slots: found };
        match groups.last_mut().filter(|_| continues) {
            Some(group) => group.tables.push(table),
            None => groups.push(Group {
                class,
                tables: vec![table],
                is_complete: symbol.map(|symbol| symbol.name.starts_with("_ZTV")),
                owner: symbol.and_then(|symbol| owner(hierarchy, symbol.name)),
            }),
        }
    }
    construction::assign(image, hierarchy, groups)
}

fn candidates<'a>(
    image: &Image<'a>,
    records: &Records,
    hierarchy: &mut Hierarchy<'_, 'a>,
) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    // The lists of bases have numbers before pointers too.
    let mut record_end = 0;
    for &(at, word) in &image.pointers {
        let record = image.step(at, -1);
        if let Some(&class) = records.get(&record) {
            let bases = &hierarchy.classes[class].bases;
            let is_listed =
                !bases.is_empty() && matches!(image.read(image.step(at, 1)), Some(Word::Number(_)));
            record_end = match is_listed {
                true => image.step(at + 8, 1 + 2 * bases.len() as i64),
                false => image.step(at, 1 + bases.len() as i64),
            };
        }
        let imported = match word {
            Word::Import(symbol, 0) => symbol.strip_prefix("_ZTI"),
            _ => None,
        };
        let local = match word {
            Word::Local(target, _) => records.get(&target).copied(),
            _ => None,
        };
        if at < record_end || (imported.is_none() && local.is_none()) {
            continue;
        }
        let Some(Word::Number(to_top)) = image.read(image.step(at, -1)) else { continue };
        image.spend(image.without_tables.len())?;
        if !(-LARGEST_OBJECT..LARGEST_OBJECT).contains(&to_top)
            // The record of a pointer type has flags and then the pointee's record.
            || form(image, image.step(at, -3)) == Some(Form::Pointer)
            || image.without_tables.iter().any(|range| range.contains(&at))
        {
            continue;
        }
        let class = match (local, imported) {
            (Some(class), _) => class,
            (None, Some(name))
                if name.starts_with(|first| matches!(first, '1'..='9' | 'N' | 'S')) =>
            {
                hierarchy.add(Abi::Itanium, name, None, Vec::new())?
            }
            _ => continue,
        };
        found.push(Candidate { point: image.step(at, 1), class, offset: -to_top });
    }
    Ok(found)
}

/// The symbol of the group of tables around `point`.
fn table_symbol<'i, 'a>(image: &'i Image<'a>, point: u64) -> Option<&'i Symbol<'a>> {
    let start = image.symbol_before(point)?.address;
    image.symbols_at(start).iter().take(16).find(|symbol| {
        let covers = match symbol.size {
            // PE symbols have no sizes. One that is further away may belong to another table.
            0 => point - start == 2 * image.word,
            size => point - start <= size,
        };
        covers && (symbol.name.starts_with("_ZTV") || symbol.name.starts_with("_ZTC"))
    })
}

/// A construction table's symbol has the complete class, the base's offset and the base.
fn owner(hierarchy: &Hierarchy<'_, '_>, symbol: &str) -> Option<ClassId> {
    let rest = symbol.strip_prefix("_ZTC")?;
    let mut digits = rest.match_indices(|letter: char| letter.is_ascii_digit()).take(256);
    digits.find_map(|(end, _)| hierarchy.find(Abi::Itanium, &rest[..end]))
}
