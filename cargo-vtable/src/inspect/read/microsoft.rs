//! Finds Microsoft's tables by the Complete Object Locator that precedes each.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::hierarchy::{DEEPEST, Hierarchy, MOST_PARTS};
use super::slots::Slots;
use crate::inspect::image::{Arch, Image, Word};
use crate::inspect::model::{Abi, ClassId, Table};

const NON_PUBLIC_BASE: i32 = 4;

struct Locator {
    vfptr_offset: i32,
    type_descriptor: u64,
    hierarchy: u64,
}

/// An entry in the depth-first list of a class and all its bases.
struct Entry<'a> {
    type_descriptor: u64,
    name: &'a str,
    bases_below: usize,
    /// From the start of the enclosing virtual base, or else of the object.
    offset: i32,
    /// The vbptr and its entry that lead to that virtual base.
    virtual_base: (i32, i32),
    attributes: i32,
}

pub fn read<'a>(
    image: &Image<'a>,
    hierarchy: &mut Hierarchy<'_, 'a>,
    slots: &mut Slots<'_, 'a>,
) -> Result<()> {
    let mut known = HashMap::new();
    for &(at, word) in &image.pointers {
        let Word::Local(target, _) = word else { continue };
        let Some(locator) = locator(image, target) else { continue };
        let place = image.relative(locator.hierarchy);
        let class = entries(image, locator.hierarchy)
            .and_then(|entries| add_class(hierarchy, &mut known, &entries, 0))
            .with_context(|| format!("in the hierarchy at {place:#x}"))?;
        if let Some(table) = image.pointer(locator.type_descriptor) {
            slots.code.learn_from_destructor(table)?;
        }
        let (point, offset) = (image.step(at, 1), locator.vfptr_offset.into());
        let slots = slots.read(hierarchy, class, point, u64::MAX)?;
        let class = &mut hierarchy.classes[class];
        image.spend(class.tables.len())?;
        if !slots.is_empty() && class.table_at(offset).is_none() {
            class.tables.push(Table { address: image.relative(point), offset, part: None, slots });
        }
    }
    Ok(())
}

/// Follows a pointer on x86, and elsewhere an offset from the image base.
fn reference(image: &Image<'_>, at: u64) -> Option<u64> {
    let base = if image.arch == Arch::X86 { 0 } else { image.base };
    let target = base.wrapping_add((image.int(at)? as u32).into());
    image.bytes(target).map(|_| target)
}

fn type_name<'a>(image: &Image<'a>, type_descriptor: u64) -> Option<&'a str> {
    let name = image.step(type_descriptor, 2);
    image.bytes(name)?.starts_with(b".?A").then(|| image.text(name))?
}

fn locator(image: &Image<'_>, at: u64) -> Option<Locator> {
    let is_locator = match image.int(at)? {
        0 => image.arch == Arch::X86,
        1 => image.arch != Arch::X86 && reference(image, at + 20)? == at,
        _ => false,
    };
    let type_descriptor = reference(image, at + 12).filter(|_| is_locator)?;
    type_name(image, type_descriptor)?;
    let vfptr_offset = image.int(at + 4).filter(|&offset| offset >= 0)?;
    let hierarchy = reference(image, at + 16).filter(|&it| image.int(it) == Some(0))?;
    Some(Locator { vfptr_offset, type_descriptor, hierarchy })
}

fn entries<'a>(image: &Image<'a>, hierarchy: u64) -> Result<Vec<Entry<'a>>> {
    let count = image.int(hierarchy + 8).context("it is cut short")? as u32;
    ensure!((1..=MOST_PARTS).contains(&(count as usize)), "it claims {count} classes");
    let list = reference(image, hierarchy + 12).context("its list lies outside the file")?;
    let entry = |index: u32| {
        let at = reference(image, list + 4 * u64::from(index))?;
        let type_descriptor = reference(image, at)?;
        Some(Entry {
            type_descriptor,
            name: type_name(image, type_descriptor)?,
            bases_below: image.int(at + 4)? as u32 as usize,
            offset: image.int(at + 8)?,
            virtual_base: (image.int(at + 12)?, image.int(at + 16)?),
            attributes: image.int(at + 20)?,
        })
    };
    (0..count)
        .map(|index| {
            let entry =
                entry(index).with_context(|| format!("entry {index} describes no class"))?;
            image.spend(1 + entry.name.len() / 16)?;
            Ok(entry)
        })
        .collect()
}

/// Adds the class that `entries` starts with. `known` has `None` while a class's bases are read.
fn add_class<'a>(
    hierarchy: &mut Hierarchy<'_, 'a>,
    known: &mut HashMap<u64, Option<ClassId>>,
    entries: &[Entry<'a>],
    depth: usize,
) -> Result<ClassId> {
    let class = &entries[0];
    if let Some(&id) = known.get(&class.type_descriptor) {
        return id.context("a class is its own base");
    }
    ensure!(depth < DEEPEST, "it has more than {DEEPEST} levels of bases");
    known.insert(class.type_descriptor, None);
    let too_many = "a class claims more bases than the list has";
    let mut rest = entries[1..].get(..class.bases_below).context(too_many)?;
    let mut bases = Vec::new();
    while let Some(base) = rest.first() {
        let (subtree, later) = rest.split_at_checked(base.bases_below + 1).context(too_many)?;
        let id = add_class(hierarchy, known, subtree, depth + 1)?;
        let offset = (base.virtual_base == class.virtual_base)
            .then(|| i64::from(base.offset) - i64::from(class.offset));
        bases.push(hierarchy.base(id, offset, base.attributes & NON_PUBLIC_BASE == 0)?);
        rest = later;
    }
    let id = hierarchy.add(Abi::Microsoft, class.name, Some(class.type_descriptor), bases)?;
    known.insert(class.type_descriptor, Some(id));
    Ok(id)
}
