//! The classes as text.

use std::io::{Result, Write};

use crate::inspect::model::{Binary, Class, Table};

pub fn print(out: &mut dyn Write, binary: &Binary, classes: &[&Class]) -> Result<()> {
    let Binary { format, architecture, image_base, .. } = binary;
    write!(out, "{format} {architecture}, {} of {} classes", classes.len(), binary.classes.len())?;
    match image_base {
        0 => writeln!(out)?,
        _ => writeln!(out, ", addresses from the image base {image_base:#x}")?,
    }
    if binary.classes.is_empty() {
        writeln!(
            out,
            "The file has no RTTI: it has no C++ classes, is packed, or was built without it."
        )?;
    }
    classes.iter().try_for_each(|class| print_class(out, class))
}

fn print_class(out: &mut dyn Write, class: &Class) -> Result<()> {
    write!(out, "\nclass {}", class.name)?;
    for (index, base) in class.bases.iter().enumerate() {
        let separator = if index == 0 { " : " } else { ", " };
        let access = if base.is_public { "" } else { "non-public " };
        let sharing = if base.is_virtual { "virtual " } else { "" };
        write!(out, "{separator}{access}{sharing}{}", base.name)?;
    }
    writeln!(out)?;
    if class.type_info.is_none() {
        writeln!(out, "  defined in another library")?;
    } else if class.tables.is_empty() {
        writeln!(out, "  no table in this file")?;
    }
    if let Some(size) = class.size {
        writeln!(out, "  size {size}")?;
    }
    for part in &class.parts[1..] {
        let sharing = if part.is_virtual { "virtual " } else { "" };
        let offset = part.offset.map_or("an unknown offset".into(), |offset| offset.to_string());
        writeln!(out, "{}{sharing}base {} at {offset}", "  ".repeat(part.depth), part.name)?;
    }
    for table in &class.tables {
        let part = table.part.as_ref().filter(|_| table.offset != 0);
        print_table(out, table, &part.map_or(String::new(), |part| format!(" for {part}")))?;
    }
    for construction in &class.construction_tables {
        let role = match construction.in_this_class {
            true => format!(" while {} is built", construction.base),
            false => " while it is built as a base".into(),
        };
        construction.tables.iter().try_for_each(|table| print_table(out, table, &role))?;
    }
    Ok(())
}

fn print_table(out: &mut dyn Write, table: &Table, role: &str) -> Result<()> {
    writeln!(out, "  table {:#x}{role}, vptr at {}", table.address, table.offset)?;
    for (index, slot) in table.slots.iter().enumerate() {
        let address = slot.address.map_or(String::new(), |address| format!("{address:#x}"));
        writeln!(out, "{}", format!("  {index:>4}  {address:<10} {}", slot.label()).trim_end())?;
    }
    Ok(())
}
