//! Parses `-fdump-record-layouts` and `-fdump-vtable-layouts`.

use super::data::integers;
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
    pub base_size: usize,
    pub base_align: usize,
    /// Own fields by name, and bases at any depth by a path such as `/Middle/Top` or
    /// `virtual Middle/Top`.
    pub offsets: BTreeMap<String, usize>,
    /// The path of the primary base.
    pub primary_base: Option<String>,
    /// The paths of the virtual bases that have a vtordisp.
    pub vtordisps: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Table {
    /// Microsoft: the bases that lead to the vfptr, outermost first.
    pub path: Vec<String>,
    /// Itanium: the vcall and vbase offsets and the offset to top, in address order.
    pub offsets: Vec<i64>,
    pub slots: Vec<Entry>,
    /// For each slot, the class that its result points to, if any.
    pub results: Vec<Option<String>>,
}

/// One slot of a table. An adjustment is the numbers that clang prints for it, or none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub function: String,
    pub this: Vec<i64>,
    pub result: Vec<i64>,
}

/// The [`Entry::function`] of a slot that nothing calls.
pub const UNUSED: &str = "[unused]";

/// A class, and for construction tables the name and offset of a base.
pub type Owner = (String, Option<(String, i64)>);

/// The layouts by qualified class name.
pub fn layouts(dump: &str) -> HashMap<String, Layout> {
    dump.split("*** Dumping AST Record Layout").skip(1).map(layout).collect()
}

fn layout(block: &str) -> (String, Layout) {
    let mut rows = block.lines().filter_map(|line| {
        let (offset, text) = line.split_once(" | ")?;
        Some((offset.trim().parse::<usize>().ok()?, text.trim_end_matches(" (empty)")))
    });
    let second_word = |text: &str| text.split_whitespace().nth(1).unwrap().to_owned();
    let name = second_word(rows.next().unwrap().1);

    let metric = |key| {
        let (_, rest) = block.split_once(key).unwrap();
        rest.split([',', ']']).next().unwrap().parse().unwrap()
    };
    let mut layout = Layout {
        size: metric("[sizeof="),
        align: metric(" align="),
        base_size: metric(" nvsize="),
        base_align: metric(" nvalign="),
        ..Layout::default()
    };
    // The path of each enclosing base; rows nested deeper than this belong to a field.
    let mut paths = vec![String::new()];
    let mut follows_vtordisp = false;
    for (offset, text) in rows {
        let depth = (text.len() - text.trim_start().len()) / 2;
        if depth > paths.len() || text.ends_with(" pointer)") {
            continue;
        }
        paths.truncate(depth);
        if text.contains("(vtordisp for ") {
            follows_vtordisp = true;
        } else if text.ends_with("base)") {
            let separator = if text.ends_with("virtual base)") { "virtual " } else { "/" };
            let path = format!("{}{separator}{}", paths[depth - 1], second_word(text));
            // A virtual base of the same class as the primary one is marked too.
            if depth == 1 && text.contains("(primary ") {
                layout.primary_base.get_or_insert(path.clone());
            }
            layout.vtordisps.extend(std::mem::take(&mut follows_vtordisp).then(|| path.clone()));
            layout.offsets.insert(path.clone(), offset);
            paths.push(path);
        } else if depth == 1 {
            layout.offsets.insert(text.rsplit(' ').next().unwrap().into(), offset);
        }
    }
    (name, layout)
}

/// Itanium prints one block per class or construction group, and Microsoft one per table.
pub fn tables(dump: &str) -> HashMap<Owner, Vec<Table>> {
    let mut owners: HashMap<Owner, Vec<Table>> = HashMap::new();
    let mut lines = dump.lines();
    while let Some(header) = lines.next() {
        let kind = header.split_once(" for ").map_or("", |(kind, _)| kind);
        if !["Vtable", "Construction vtable", "VFTable"].contains(&kind) {
            continue;
        }
        let mut path: Vec<String> =
            header.rsplit('\'').skip(1).step_by(2).map(Into::into).collect();
        let class = path.remove(0);
        let mut tables = block(lines.by_ref().take_while(|line| !line.is_empty()));
        if kind == "VFTable" {
            tables[0].path = path;
            owners.entry((class, None)).or_default().append(&mut tables);
        } else {
            owners.insert((class, path.pop().map(|base| (base, integers(header)[0]))), tables);
        }
    }
    owners
}

/// A table starts after its RTTI entry.
fn block<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Table> {
    let (mut tables, mut offsets) = (Vec::<Table>::new(), Vec::new());
    for line in lines.map(str::trim).filter(|line| !line.starts_with("-- ")) {
        let Some((_, text)) = line.split_once(" | ") else {
            let table = tables.last_mut().unwrap();
            let slot = table.slots.last_mut().unwrap();
            let numbers = integers(line.split(']').next().unwrap());
            if line.starts_with("[return adjustment") {
                slot.result = if numbers == [0] { Vec::new() } else { numbers };
                if let Some(pointer) = line.split('\'').nth(1) {
                    *table.results.last_mut().unwrap() = pointer.split(' ').nth(1).map(Into::into);
                }
            } else {
                slot.this.extend(numbers);
            }
            continue;
        };
        if text.contains("offset") {
            offsets.extend(integers(text));
        } else if text.ends_with(" RTTI") {
            tables.push(Table { offsets: std::mem::take(&mut offsets), ..Table::default() });
        } else {
            let (result, function) = match text.split_once(" *") {
                _ if text.starts_with("[unused] ") => (None, UNUSED),
                Some((result, function)) => (Some(result.trim_start_matches("::")), function),
                None => (None, text.trim_start_matches("void ")),
            };
            let table = tables.last_mut().unwrap();
            table.slots.push(Entry { function: function.into(), ..Entry::default() });
            table.results.push(result.map(Into::into));
        }
    }
    tables
}
