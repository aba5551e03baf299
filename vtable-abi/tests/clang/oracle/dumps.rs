//! Parses `-fdump-record-layouts` and `-fdump-vtable-layouts`.

use std::collections::{BTreeMap, HashMap};

#[derive(Debug, PartialEq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
    pub base_size: usize,
    /// Own fields by name, and bases at any depth by a path such as `/Middle/Top`.
    pub offsets: BTreeMap<String, usize>,
}

/// One slot of a table.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub function: String,
    /// What a thunk adds to `this`.
    pub adjustment: i64,
}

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

    let mut offsets = BTreeMap::new();
    // The path of each enclosing base; rows nested deeper than this belong to a field.
    let mut paths = vec![String::new()];
    for (offset, text) in rows {
        let depth = (text.len() - text.trim_start().len()) / 2;
        if depth > paths.len() || text.ends_with(" pointer)") {
            continue;
        }
        paths.truncate(depth);
        if text.ends_with("base)") {
            paths.push(format!("{}/{}", paths[depth - 1], second_word(text)));
            offsets.insert(paths[depth].clone(), offset);
        } else if depth == 1 {
            offsets.insert(text.rsplit(' ').next().unwrap().into(), offset);
        }
    }
    let metric = |key| {
        let (_, rest) = block.split_once(key).unwrap();
        rest.split([',', ']']).next().unwrap().parse().unwrap()
    };
    let (size, align, base_size) = (metric("[sizeof="), metric(" align="), metric(" nvsize="));
    (name, Layout { size, align, base_size, offsets })
}

/// The tables by qualified class name. Itanium prints one block per class and Microsoft one per
/// table; in both, a table starts after its RTTI entry.
pub fn tables(dump: &str) -> HashMap<String, Vec<Vec<Entry>>> {
    let mut classes: HashMap<String, Vec<Vec<Entry>>> = HashMap::new();
    let mut lines = dump.lines();
    while let Some(header) = lines.next() {
        if !header.starts_with("Vtable for ") && !header.starts_with("VFTable for ") {
            continue;
        }
        let tables = classes.entry(header.rsplit('\'').nth(1).unwrap().into()).or_default();
        for line in lines.by_ref().take_while(|line| !line.is_empty()).map(str::trim) {
            if let Some(rest) = line.strip_prefix("[this adjustment: ") {
                let (bytes, _) = rest.split_once(" non-virtual]").unwrap();
                tables.last_mut().unwrap().last_mut().unwrap().adjustment = bytes.parse().unwrap();
            } else if line.ends_with(" RTTI") {
                tables.push(Vec::new());
            } else if !line.starts_with("-- ") && !line.contains("offset_to_top") {
                let (_, function) = line.split_once(" | ").unwrap();
                tables.last_mut().unwrap().push(Entry { function: function.into(), adjustment: 0 });
            }
        }
    }
    classes
}
