//! Debian's libraries against their own symbol tables.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{all_tables, class, inspect, json, list, llvm, oracle, run};

/// Checks a reading of `library`, or of a copy with fewer symbols. Returns how many groups it saw.
fn check(library: &Path, document: &Value) -> usize {
    let word = document["pointer_size"].as_u64().unwrap();
    let symbols = oracle::symbols(library, &["--dynamic"]);
    let classes: HashMap<_, _> = list(&document["classes"])
        .iter()
        .map(|it| (it["type_name"].as_str().unwrap(), it))
        .collect();
    let (mut groups, mut wrong_ends) = (0, Vec::new());
    for (symbol, &(start, size)) in &symbols {
        // An enum's record has two words, like that of a class without bases. A pointer's starts with P.
        if let Some(name) = symbol.strip_prefix("_ZTI")
            && name.starts_with(|first| matches!(first, 'N' | 'S' | '1'..='9'))
            && (size > 2 * word || symbols.contains_key(&format!("_ZTV{name}")))
        {
            assert_eq!(
                classes.get(name).map(|it| &it["type_info"]),
                Some(&start.into()),
                "{symbol}"
            );
        }
        let has_rtti = |name: &&str| symbols.contains_key(&format!("_ZTI{name}"));
        let Some(name) = symbol.strip_prefix("_ZTV").filter(has_rtti) else { continue };
        let class = classes.get(name).unwrap_or_else(|| panic!("no class for {symbol}"));
        let extent = |table: &Value| {
            let point = table["address"].as_u64().unwrap();
            (point, point + word * list(&table["slots"]).len() as u64)
        };
        let extents: Vec<_> = list(&class["tables"]).iter().map(extent).collect();
        assert!(extents.iter().all(|&(point, _)| point >= start + 2 * word), "{symbol}");
        if extents.iter().map(|&(_, end)| end).max() != Some(start + size) {
            wrong_ends.push((symbol, start + size, extents));
        }
        groups += 1;
    }
    assert!(wrong_ends.is_empty(), "{} of {groups}: {wrong_ends:?}", wrong_ends.len());
    for slot in classes.values().flat_map(|it| all_tables(it)).flat_map(|it| list(&it["slots"])) {
        if let Some(&(address, _)) = slot["symbol"].as_str().and_then(|it| symbols.get(it)) {
            assert_eq!(slot["address"].as_u64().unwrap_or(address), address, "{slot}");
        }
    }
    groups
}

pub fn libstdcxx(compiler: &str) -> PathBuf {
    run(Command::new(compiler).arg("-print-file-name=libstdc++.so.6")).trim().into()
}

#[test]
fn libstdcxx_agrees_with_its_symbols() {
    for compiler in ["g++", "i686-linux-gnu-g++", "aarch64-linux-gnu-g++"] {
        let library = libstdcxx(compiler);
        let document = json(&mut inspect(&library));
        assert!(check(&library, &document) > 150);

        let stream = class(&document, "std::basic_iostream<char, std::char_traits<char> >");
        let built: HashSet<_> =
            list(&stream["construction_tables"]).iter().map(|it| &it["base"]).collect();
        assert_eq!(built, list(&stream["bases"]).iter().map(|it| &it["name"]).collect());
        assert_eq!(
            class(&document, "std::exception")["tables"][0]["slots"][2]["name"],
            "std::exception::what() const"
        );
    }
}

/// Without section headers there are no symbols to say where tables end.
fn check_with_and_without_symbols(library: &Path) {
    assert!(check(library, &json(&mut inspect(library))) >= 4);
    let bare = tempfile::NamedTempFile::new().unwrap();
    run(llvm("llvm-strip").arg("--strip-sections").arg(library).arg("-o").arg(bare.path()));
    check(library, &json(&mut inspect(bare.path())));
}

#[test]
fn other_libraries_agree_with_their_symbols() {
    for name in ["libstdc++.so.6", "libc++.so.1", "libsnappy.so", "libxerces-c.so"] {
        check_with_and_without_symbols(&Path::new("/usr/lib/x86_64-linux-gnu").join(name));
    }
}

/// `INSPECT_LIBRARY=PATH cargo test -p cargo-vtable --test inspect -- --ignored`
#[test]
#[ignore = "checks a library of your choice"]
fn a_chosen_library_agrees_with_its_symbols() {
    let library = std::env::var_os("INSPECT_LIBRARY").expect("set INSPECT_LIBRARY");
    check_with_and_without_symbols(library.as_ref());
}
