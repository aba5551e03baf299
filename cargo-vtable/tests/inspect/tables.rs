//! Tables against the compiler's assembly, and layouts against clang's, with and without symbols.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::Value;

use crate::builds::*;
use crate::{all_tables, class, inspect, json, list, llvm, oracle, run};

/// Checks every table, and that the output has no others for the classes of this build.
fn check_tables(build: &Build, document: &Value) {
    let symbols = oracle::symbols(&build.binary, &[]);
    let [word, base] = ["pointer_size", "image_base"].map(|key| document[key].as_u64().unwrap());
    let address = |name: &str| symbols.get(name).map(|(address, _)| address - base);
    let mut found: HashMap<u64, (&Value, &Value)> = HashMap::new();
    for class in list(&document["classes"]) {
        found.extend(
            all_tables(class).map(|table| (table["address"].as_u64().unwrap(), (class, table))),
        );
    }

    let mut seen = BTreeSet::new();
    for (group, words) in oracle::table_groups(&build.assembly) {
        let is_rtti = |word: &String| word.starts_with("_ZTI") || word.starts_with("??_R4");
        let is_number = |word: &String| word.parse::<i128>().is_ok();
        let is_microsoft = group.starts_with('?');
        for rtti in (0..words.len()).filter(|&index| is_rtti(&words[index])) {
            let point =
                address(&group).unwrap() + if is_microsoft { 0 } else { (rtti as u64 + 1) * word };
            let (class, table) =
                found.remove(&point).unwrap_or_else(|| panic!("{group}: no table at word {rtti}"));
            seen.insert(class["id"].as_u64());
            let type_name = class["type_name"].as_str().unwrap().trim_start_matches('*');
            let is_own = list(&class["tables"]).contains(table);
            match &group[..4] {
                "??_7" => {
                    assert!(group[4..].starts_with(type_name[4..].split('@').next().unwrap()))
                }
                "_ZTV" => {
                    assert!(is_own && group[4..] == *type_name, "{group} is given to {type_name}")
                }
                _ => {
                    // Without a symbol or a VTT, it stays with the base.
                    let is_with_base =
                        group.ends_with(type_name) && table["slots"][0]["symbol"].is_null();
                    assert!(
                        !is_own && (group[4..].starts_with(type_name) || is_with_base),
                        "{group} is given to {type_name}"
                    );
                }
            }
            if !is_microsoft {
                assert_eq!(
                    table["offset"],
                    -(words[rtti - 1].parse::<i128>().unwrap() as i32),
                    "{group}"
                );
            }

            let rest = &words[rtti + 1..];
            let mut slots: Vec<_> = list(&table["slots"]).iter().collect();
            let mut expected = rest.split(is_rtti).next().unwrap();
            if expected.len() < rest.len() {
                // The assembly does not tell null slots from the next table's offsets.
                expected = &expected
                    [..expected.iter().rposition(|it| !is_number(it)).map_or(0, |it| it + 1)];
                while slots.len() > expected.len()
                    && slots.pop_if(|it| it["kind"] == "null").is_some()
                {}
            }
            assert_eq!(slots.len(), expected.len(), "{group}: {table:#}");
            for (slot, name) in slots.into_iter().zip(expected) {
                match (address(name), slot["kind"].as_str().unwrap()) {
                    (_, "null") => assert!(
                        name == "0" || address(name).is_none() && name.contains("pure"),
                        "{name}"
                    ),
                    (_, "pure") => assert!(name.contains("pure"), "{name}"),
                    (None, _) => assert_eq!(slot["symbol"], *name),
                    (address, _) => {
                        assert_eq!(slot["address"].as_u64(), address, "{group}: {name}")
                    }
                }
                let is_deleting =
                    name.ends_with("D0Ev") || name.starts_with("??_G") || name.starts_with("??_E");
                assert!(slot["kind"] != "deleting_destructor" || is_deleting, "{name}");
            }
        }
    }
    assert!(seen.len() >= 3);
    let invented: Vec<_> =
        found.values().filter(|(class, _)| seen.contains(&class["id"].as_u64())).collect();
    assert!(invented.is_empty(), "{invented:#?}");
}

fn check_layouts(toolchain: Toolchain, code: &Path, document: &Value) {
    let layouts = oracle::layouts(toolchain, code);
    assert!(layouts.len() >= 3);
    for (name, layout) in layouts {
        let class = class(document, &name);
        let part = |part: &Value| {
            let offset = part["offset"].as_i64().unwrap_or_else(|| panic!("{name}: {part}"));
            (part["name"].as_str().unwrap().to_owned(), offset, part["virtual"] == true)
        };
        assert_eq!(
            BTreeSet::from_iter(list(&class["parts"])[1..].iter().map(part)),
            layout.bases,
            "{name}"
        );
        let is_created = !["Plain", "Abstract"].contains(&&*name);
        if !class["size"].is_null() || is_created {
            assert_eq!(class["size"], layout.size, "size of {name}");
        }
    }
}

fn check(toolchain: Toolchain, flags: &str) {
    let build = Build::zoo(toolchain, flags);
    let mut files = vec![build.binary.clone(), build.stripped.clone()];
    if toolchain.triple.contains("linux") {
        let bare = build.path("without-sections");
        run(llvm("llvm-strip").arg("--strip-sections").arg(&build.stripped).arg("-o").arg(&bare));
        files.push(bare);
    }
    for file in files {
        println!("{}", file.display());
        let document = json(&mut inspect(&file));
        check_tables(&build, &document);
        check_layouts(toolchain, &source("zoo.cpp"), &document);
        assert_eq!(class(&document, "Secret")["bases"][0]["public"], false);
        let player = class(&document, "game::Player");
        assert_eq!(player["bases"][1]["public"], true);
        assert_eq!(player["tables"][1]["part"], "game::Drawable");
        if file == build.binary {
            assert_eq!(player["tables"][1]["slots"][1]["name"], "game::Drawable::hide()");
        }
    }
}

macro_rules! builds {
    ($($name:ident: $toolchain:ident $flags:literal,)*) => {$(
        #[test]
        fn $name() {
            check($toolchain, $flags);
        }
    )*};
}

builds! {
    gcc_pie: GCC "-O2",
    gcc_unoptimised: GCC "-O0 -fcf-protection",
    gcc_fixed_address: GCC "-O2 -fno-pie -no-pie",
    gcc_shared: GCC "-O2 -fPIC -shared",
    gcc_relr: GCC "-O2 -Wl,-z,pack-relative-relocs",
    gcc_static_runtime: GCC "-O2 -static-libstdc++",
    gcc_static: GCC "-static -O2",
    gcc_x86_pie: GCC_X86 "-O2",
    gcc_x86_fixed_address: GCC_X86 "-O2 -fno-pie -no-pie",
    gcc_arm64_pie: GCC_ARM64 "-O2",
    gcc_arm64_fixed_address: GCC_ARM64 "-O1 -fno-pie -no-pie",
    clang_libcxx_lld: CLANG "-O2 -stdlib=libc++ -fuse-ld=lld",
    clang_x86_shared_relr: CLANG_X86 "-O2 -fPIC -shared -fvisibility=hidden -fuse-ld=lld -Wl,--pack-dyn-relocs=relr",
    clang_arm64_unoptimised: CLANG_ARM64 "-O0 -fPIC -shared -fuse-ld=lld",
    mingw: MINGW "-O2",
    mingw_static: MINGW "-static -O2",
    msvc: MSVC "-O2",
    msvc_unoptimised_dll: MSVC "-O0 -fno-exceptions -shared",
    msvc_static_runtime: MSVC "-O2 -DSTATIC",
    msvc_x86: MSVC_X86 "-O2",
    msvc_arm64: MSVC_ARM64 "-O2",
}
