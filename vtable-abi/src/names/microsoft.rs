//! Microsoft's decorated names.

use super::{Name, Special, TableSymbol};
use crate::{Arch, ClassId, Hierarchy, tables::Tables};
use alloc::{format, string::String, vec::Vec};

/// Writes names innermost scope first. Within one symbol, the first ten spellings become digits
/// when they recur.
#[derive(Default)]
struct Mangler {
    seen: Vec<String>,
}

impl Mangler {
    fn name(&mut self, name: &Name) -> String {
        let unnamed = name.private.map(|tag| format!("?A0x{tag:016x}"));
        let parts = name.path.iter().rev().chain(&unnamed);
        parts.map(|part| self.part(part)).chain(["@".into()]).collect()
    }

    fn part(&mut self, part: &String) -> String {
        if let Some(digit) = self.seen.iter().position(|seen| seen == part) {
            return format!("{digit}");
        }
        if self.seen.len() < 10 {
            self.seen.push(part.clone());
        }
        format!("{part}@")
    }
}

pub(super) fn type_name(name: &Name) -> String {
    let keyword = if name.is_struct { 'U' } else { 'V' };
    format!(".?A{keyword}{}", Mangler::default().name(name))
}

pub(super) fn symbol(name: &Name, member: Special, arch: Arch) -> String {
    let (operator, access) = match member {
        Special::DefaultConstructor => ('0', 'Q'),
        Special::Destructor { is_virtual: false } => ('1', 'Q'),
        Special::Destructor { is_virtual: true } => ('1', 'U'),
    };
    let this_and_convention = if arch == Arch::X86 { "AE" } else { "EAA" };
    format!("??{operator}{}{access}{this_and_convention}@XZ", Mangler::default().name(name))
}

/// Each table has its own symbol, which names just enough bases to tell it from the others.
pub(super) fn table_symbols(
    hierarchy: &Hierarchy,
    tables: &[Tables],
    class: ClassId,
) -> Vec<TableSymbol> {
    let mut paths: Vec<Vec<Vec<ClassId>>> = Vec::new();
    for class in 0..=class {
        paths.push(distinct_paths(&hierarchy[class].bases, &tables[class], &paths));
    }
    let locate = |path: &Vec<ClassId>| {
        let mut mangler = Mangler::default();
        let owner = mangler.name(&hierarchy[class].name);
        let bases: String = path.iter().map(|&base| mangler.name(&hierarchy[base].name)).collect();
        TableSymbol { symbol: format!("??_7{owner}6B{bases}@"), address_point: 0 }
    };
    paths[class].iter().map(locate).collect()
}

/// Starts from each table's path in its base, and appends that base while paths are equal.
fn distinct_paths(
    bases: &[ClassId],
    tables: &Tables,
    known: &[Vec<Vec<ClassId>>],
) -> Vec<Vec<ClassId>> {
    let (mut paths, mut next): (Vec<Vec<ClassId>>, Vec<Option<ClassId>>) = (tables.tables.iter())
        .map(|table| {
            table.origin.map_or_else(Default::default, |origin| {
                let base = bases[origin.base];
                (known[base][origin.table].clone(), Some(base))
            })
        })
        .unzip();
    loop {
        let is_shared =
            |index: &usize| paths.iter().filter(|path| **path == paths[*index]).count() > 1;
        let clashing: Vec<usize> =
            (0..paths.len()).filter(|&index| next[index].is_some()).filter(is_shared).collect();
        if clashing.is_empty() {
            return paths;
        }
        for index in clashing {
            paths[index].extend(next[index].take());
        }
    }
}
