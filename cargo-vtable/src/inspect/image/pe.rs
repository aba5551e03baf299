//! Finds a PE file's pointers, imports and exports.

use anyhow::Result;
use object::read::pe::{ImageNtHeaders, Import, PeFile};
use object::{ExportTarget, LittleEndian, NameOrOrdinal, Object, ObjectSection, SectionKind, pe};
use std::borrow::Cow;

use super::{Image, Word, range};

pub fn load<'a, Pe: ImageNtHeaders>(image: &mut Image<'a>, file: &PeFile<'a, Pe>) -> Result<()> {
    load_imports(image, file)?;
    for export in file.exports()? {
        let export = export?;
        if let ExportTarget::Address { address } = export.target()
            && let NameOrOrdinal::Name(Cow::Borrowed(name)) = export.into_name()
            && let Ok(name) = str::from_utf8(name)
        {
            image.add_symbol(address, 0, name)?;
        }
    }
    for section in file.sections() {
        let addresses = range(section.address(), section.size());
        match section.kind() {
            SectionKind::Text => image.code.push(addresses),
            SectionKind::Data | SectionKind::ReadOnlyData => image.scan(addresses, resolve)?,
            _ => {}
        }
    }
    image.code.sort_by_key(|range| range.start);
    let blocks = file.data_directories().relocation_blocks(file.data(), &file.section_table())?;
    for block in blocks.into_iter().flatten() {
        for relocation in block?.filter(|it| it.typ == pe::IMAGE_REL_BASED_HIGHLOW) {
            let at = image.base.wrapping_add(relocation.virtual_address.into());
            image.relocated_operands.extend(image.unsigned(at).filter(|_| image.is_code(at)));
        }
    }
    Ok(())
}

/// MinGW points at imported data by adding to the address of its import slot, and mends the word
/// at start-up. The only addend that matters here is that of a vptr.
fn resolve<'a>(image: &Image<'a>, value: u64) -> Option<Word<'a>> {
    image.bytes(value)?;
    let table = image.import_slots.get(&image.step(value, -2)).filter(|it| it.starts_with("_ZTV"));
    Some(match (table, image.import_slots.get(&value)) {
        (Some(table), _) => Word::Import(table, 2 * image.word as i64),
        (None, Some(name)) => Word::Import(name, 0),
        (None, None) => Word::Local(value, None),
    })
}

fn load_imports<'a, Pe: ImageNtHeaders>(
    image: &mut Image<'a>,
    file: &PeFile<'a, Pe>,
) -> Result<()> {
    let Some(table) = file.import_table()? else { return Ok(()) };
    for library in table.descriptors()? {
        let library = library?;
        let slots = library.first_thunk.get(LittleEndian);
        let names = library.original_first_thunk.get(LittleEndian);
        let mut thunks = table.thunks(if names == 0 { slots } else { names })?;
        let mut slot = image.base.wrapping_add(slots.into());
        while let Some(thunk) = thunks.next::<Pe>()? {
            image.spend(16)?;
            if let Import::Name(_, name) = table.import::<Pe>(thunk)? {
                image.spend(name.len())?;
                image.import_slots.extend(str::from_utf8(name).map(|name| (slot, name)));
            }
            slot = image.step(slot, 1);
        }
    }
    Ok(())
}
