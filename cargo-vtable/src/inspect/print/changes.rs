//! The differences between two builds, as text.

use std::io::{Result, Write};

use crate::inspect::compare::{Change, ClassChanges, Evidence};

pub fn print(out: &mut dyn Write, classes: &[ClassChanges<'_>]) -> Result<()> {
    if classes.is_empty() {
        return writeln!(out, "No class, base or slot has moved.");
    }
    for ClassChanges { class, changes } in classes {
        writeln!(out, "class {class}")?;
        let of = |table: &str| if table == *class { String::new() } else { format!(" of {table}") };
        for change in changes {
            let line = match change {
                Change::ClassAdded => "added".into(),
                Change::ClassRemoved => "removed".into(),
                Change::Size { old, new } => format!("size {old} -> {new}"),
                Change::BaseAdded { base } => format!("base {base} added"),
                Change::BaseRemoved { base } => format!("base {base} removed"),
                Change::BaseMoved { base, old, new } => format!("base {base} at {old} -> {new}"),
                Change::TableAdded { table } => format!("table{} added", of(table)),
                Change::TableRemoved { table } => format!("table{} removed", of(table)),
                Change::SlotAdded { table, new, name } => {
                    format!("slot {new}{} added  {name}", of(table))
                }
                Change::SlotRemoved { table, old, name } => {
                    format!("slot {old}{} removed  {name}", of(table))
                }
                Change::SlotMoved { table, old, new, name, matched_by } => {
                    let evidence = match matched_by {
                        Evidence::Name => "",
                        Evidence::Code => " (by code)",
                        Evidence::SimilarCode => " (by similar code)",
                        Evidence::Position => " (by position)",
                    };
                    format!("slot {old} -> {new}{}{evidence}  {name}", of(table))
                }
            };
            writeln!(out, "  {}", line.trim_end())?;
        }
    }
    Ok(())
}
