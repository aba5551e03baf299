//! Builds the [`Binary`] from an image: RTTI first, then tables, then what their slots hold.

mod construction;
mod hierarchy;
mod itanium;
mod itanium_tables;
mod lengths;
mod microsoft;
mod slots;

use anyhow::{Context, Result};
use memmap2::Mmap;

use super::image::{Arch, Image};
use super::model::{Binary, Class};
use hierarchy::Hierarchy;
use slots::Slots;

pub fn read(map: &Mmap) -> Result<Binary> {
    let image = Image::parse(map)?;
    let classes = read_classes(&image).context("damaged RTTI")?;
    Ok(Binary {
        format: if image.is_pe { "PE" } else { "ELF" },
        architecture: match image.arch {
            Arch::X86 => "x86",
            Arch::X86_64 => "x86-64",
            Arch::Arm64 => "ARM64",
        },
        pointer_size: image.word,
        image_base: image.base,
        classes,
    })
}

fn read_classes(image: &Image<'_>) -> Result<Vec<Class>> {
    let mut hierarchy = Hierarchy::new(image);
    let mut slots = Slots::new(image);
    // A PE file may have both kinds.
    let records = itanium::read(image, &mut hierarchy)?;
    itanium_tables::read(image, &records, &mut hierarchy, &mut slots)?;
    if image.is_pe {
        microsoft::read(image, &mut hierarchy, &mut slots)?;
    }
    let mut classes = hierarchy.place_parts()?;
    lengths::reconcile(image, &mut classes)?;
    for class in &mut classes {
        // A size that leaves out a vptr was some other constant.
        let end = class.tables.iter().map(|table| table.offset as u64 + image.word).max();
        let mut sizes = class.tables.iter().flat_map(|it| &it.slots).filter_map(|it| it.freed_size);
        class.size = sizes.find(|&size| Some(size) >= end && size % image.word == 0);
    }
    Ok(classes)
}
