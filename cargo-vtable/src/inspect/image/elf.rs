//! Applies an ELF file's dynamic relocations. Like the loader, this needs no section headers.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use object::read::elf::{Crel, Dyn, ElfFile, FileHeader, ProgramHeader, RelrIterator, Sym};
use object::{Object, ObjectKind, ObjectSection, ObjectSegment, Pod, SectionKind, elf, pod};

use super::{Arch, Image, Word, range};

/// The sections with pointers that code loads, among them those for `catch` clauses.
const WITHOUT_TABLES: [&str; 4] = [".got", ".got.plt", ".data", ".gcc_except_table"];

/// The imports that have an address in the executable: copied data, and stubs that stand for a
/// function. Each has a size and a name.
type StandIns<'a> = BTreeMap<u64, (u64, &'a str)>;

pub fn load<'a, Elf: FileHeader>(image: &mut Image<'a>, file: &ElfFile<'a, Elf>) -> Result<()> {
    let mut data = Vec::new();
    for section in file.sections().filter(|section| section.address() != 0) {
        let addresses = range(section.address(), section.size());
        if section.name().is_ok_and(|name| WITHOUT_TABLES.contains(&name)) {
            image.without_tables.push(addresses.clone());
        }
        match section.kind() {
            SectionKind::Text => image.code.push(addresses),
            SectionKind::Data | SectionKind::ReadOnlyData => data.push(addresses),
            _ => {}
        }
    }
    if image.code.is_empty() {
        for segment in file.segments() {
            let addresses = range(segment.address(), segment.size());
            image.code.extend(segment.permissions().executable().then(|| addresses.clone()));
            data.push(addresses);
        }
    }

    let stand_ins = relocate(image, file)?;
    let stand_in = |target: u64| {
        let (start, &(size, name)) = stand_ins.range(..=target).next_back()?;
        (target - start <= size).then(|| Word::Import(name, (target - start) as i64))
    };
    // At a fixed address, pointers need no relocations and are known only by their values.
    if file.kind() == ObjectKind::Executable {
        for addresses in data {
            image.scan(addresses, |image, value| {
                stand_in(value).or_else(|| image.bytes(value).map(|_| Word::Local(value, None)))
            })?;
        }
    }
    for (_, word) in &mut image.pointers {
        if let Word::Local(target, _) = *word {
            *word = stand_in(target).unwrap_or(*word);
        }
    }
    Ok(())
}

fn relocate<'a, Elf: FileHeader>(
    image: &mut Image<'a>,
    file: &ElfFile<'a, Elf>,
) -> Result<StandIns<'a>> {
    let endian = file.endian();
    let mut tags = HashMap::new();
    for header in file.elf_program_headers() {
        let entries = header.dynamic(endian, file.data())?.unwrap_or_default();
        image.spend(entries.len())?;
        let entries = entries.iter().map(|it| (it.d_tag(endian), it.d_val(endian).into()));
        tags.extend(entries.take_while(|&(tag, _)| tag != elf::DT_NULL));
    }
    ensure!(
        !tags.contains_key(&elf::DT_ANDROID_REL) && !tags.contains_key(&elf::DT_ANDROID_RELA),
        "Android's packed relocations are not supported"
    );
    let tag = |tag| tags.get(&tag).copied().unwrap_or(0u64);
    image.global_offset_table = tag(elf::DT_PLTGOT);

    let packed = array(image, tag(elf::DT_RELR), tag(elf::DT_RELRSZ))?;
    for at in RelrIterator::<Elf>::new(endian, packed) {
        image.spend(64)?;
        let target = image.unsigned(at.into()).context("a relocation lies outside the file")?;
        image.pointers.push((at.into(), Word::Local(target, None)));
    }

    let (relative, absolute, copy) = match image.arch {
        Arch::X86 => (elf::R_386_RELATIVE, elf::R_386_32, elf::R_386_COPY),
        Arch::X86_64 => (elf::R_X86_64_RELATIVE, elf::R_X86_64_64, elf::R_X86_64_COPY),
        Arch::Arm64 => (elf::R_AARCH64_RELATIVE, elf::R_AARCH64_ABS64, elf::R_AARCH64_COPY),
    };
    let calls_have_addends = tag(elf::DT_PLTREL) == elf::DT_RELA.0 as u64;
    let mut stand_ins = StandIns::new();
    for (start, size, has_addends) in [
        (elf::DT_REL, elf::DT_RELSZ, false),
        (elf::DT_RELA, elf::DT_RELASZ, true),
        (elf::DT_JMPREL, elf::DT_PLTRELSZ, calls_have_addends),
    ] {
        let (start, size) = (tag(start), tag(size));
        let (implicit, explicit): (&[Elf::Rel], &[Elf::Rela]) = match has_addends {
            true => (&[], array(image, start, size)?),
            false => (array(image, start, size)?, &[]),
        };
        let implicit = implicit.iter().map(|it| Crel::from_rel(it, endian));
        for entry in implicit.chain(explicit.iter().map(|it| Crel::from_rela(it, endian, false))) {
            let at = entry.r_offset;
            let addend =
                if has_addends { entry.r_addend } else { image.unsigned(at).unwrap_or(0) as i64 };
            if entry.r_type == relative {
                image.pointers.push((at, Word::Local(addend as u64, None)));
            }
            if entry.r_sym == 0 {
                continue;
            }
            let size = size_of::<Elf::Sym>() as u64;
            let place = tag(elf::DT_SYMTAB).wrapping_add(u64::from(entry.r_sym) * size);
            let symbol: &Elf::Sym = &array(image, place, size)?[0];
            let name = image.text(tag(elf::DT_STRTAB).wrapping_add(symbol.st_name(endian).into()));
            let name = name.context("a relocation's symbol has no name")?;
            image.spend(name.len() / 8)?;
            let value: u64 = symbol.st_value(endian).into();
            let is_import = symbol.is_undefined(endian);
            if entry.r_type == copy {
                stand_ins.insert(at, (symbol.st_size(endian).into().saturating_sub(1), name));
            } else if entry.r_type != absolute {
                image.import_slots.insert(at, name);
            } else if is_import {
                image.pointers.push((at, Word::Import(name, addend)));
            } else {
                let name = (addend == 0).then_some(name);
                image.pointers.push((at, Word::Local(value.wrapping_add_signed(addend), name)));
            }
            if is_import && value != 0 {
                stand_ins.insert(value, (0, name));
            }
        }
    }
    Ok(stand_ins)
}

fn array<'a, T: Pod>(image: &Image<'a>, address: u64, size: u64) -> Result<&'a [T]> {
    let bytes = image.bytes(address).unwrap_or_default().get(..size as usize);
    let items = bytes.and_then(|bytes| pod::slice_from_all_bytes(bytes).ok());
    items.context("its dynamic section points outside the file")
}
