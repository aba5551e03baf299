//! What the compilers and `llvm-nm` say about a build.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use crate::builds::Toolchain;
use crate::{llvm, run};

/// Each defined symbol's address and size.
pub fn symbols(binary: &Path, options: &[&str]) -> HashMap<String, (u64, u64)> {
    let listing =
        run(llvm("llvm-nm").args(["--defined-only", "--format=posix"]).args(options).arg(binary));
    let parse = |line: &str| {
        let [name, _, address, size] = line.split(' ').collect::<Vec<_>>().try_into().ok()?;
        let number = |text| u64::from_str_radix(text, 16).ok();
        let unversioned = if name.starts_with("_Z") { name.split("@@").next()? } else { name };
        Some((unversioned.to_owned(), (number(address)?, number(size)?)))
    };
    listing.lines().filter_map(parse).collect()
}

/// The words of each group of tables in the assembly, by the group's symbol. A Microsoft table goes
/// by the symbol of slot 0, though its words start with the locator.
pub fn table_groups(assembly: &str) -> BTreeMap<String, Vec<String>> {
    let mut blocks: Vec<(String, Vec<String>)> = Vec::new();
    for line in assembly.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [label, ..] if label.ends_with(':') => {
                blocks.push((label.replace([':', '"'], ""), Vec::new()))
            }
            [".quad" | ".long" | ".xword", word, ..] => {
                blocks.last_mut().unwrap().1.push(word.replace('"', ""));
            }
            _ => {}
        }
    }
    let group = |(label, words): (String, Vec<String>)| match words.first()?.strip_prefix("??_R4") {
        Some(rest) if !rest.ends_with("IMGREL") => Some((format!("??_7{rest}"), words)),
        _ => (label.starts_with("_ZTV") || label.starts_with("_ZTC")).then_some((label, words)),
    };
    blocks.into_iter().filter_map(group).collect()
}

#[derive(Default)]
pub struct Layout {
    pub size: u64,
    /// Each base at any depth: its name, offset and whether it is virtual.
    pub bases: BTreeSet<(String, i64, bool)>,
}

/// clang's layouts for the toolchain's target.
pub fn layouts(toolchain: Toolchain, code: &Path) -> HashMap<String, Layout> {
    let mut clang = Toolchain { compiler: "clang++", ..toolchain }.command();
    let dump =
        run(clang.args(["-fsyntax-only", "-w", "-Xclang", "-fdump-record-layouts"]).arg(code));
    let mut layouts = HashMap::new();
    for record in dump.split("*** Dumping AST Record Layout").skip(1) {
        let mut rows = record.lines().filter_map(|line| line.split_once('|'));
        let without_keyword = |text: &str| text.trim().split_once(' ').unwrap().1.to_owned();
        let (name, mut layout) = (without_keyword(rows.next().unwrap().1), Layout::default());
        for (offset, row) in rows {
            if let Some(rest) = row.trim().strip_prefix("[sizeof=") {
                layout.size = rest.split(',').next().unwrap().parse().unwrap();
            } else if let Some((base, role)) = row.trim_end_matches(" (empty)").rsplit_once(" (")
                && role.ends_with("base)")
            {
                let offset = offset.trim().parse().unwrap();
                layout.bases.insert((without_keyword(base), offset, role.contains("virtual")));
            }
        }
        layouts.insert(name, layout);
    }
    layouts
}
