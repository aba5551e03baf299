//! The Rust declarations, against the slots that the compiler's assembly has.

use std::collections::BTreeMap;

use crate::builds::*;
use crate::{inspect, oracle, run};

/// The slot of each method that `class` declares.
fn declared(code: &str, class: &str) -> BTreeMap<String, usize> {
    let block = code.split(&format!("impl {class} {{")).nth(1).unwrap().split('}').next().unwrap();
    let method = |line: &str| {
        let (slot, rest) = line.trim().strip_prefix("#[virt(slot = ")?.split_once(")] ")?;
        let name = rest
            .strip_prefix("pub unsafe fn ")
            .or(rest.strip_prefix("fn ").filter(|it| it.starts_with("drop(")));
        Some((name.unwrap().split('(').next()?.to_owned(), slot.parse().unwrap()))
    };
    block.lines().filter_map(method).collect()
}

fn check(toolchain: Toolchain, groups: [&str; 3]) {
    let build = Build::zoo(toolchain, "-O2");
    let [named, stripped] =
        [&build.binary, &build.stripped].map(|it| run(inspect(it).arg("-frust")));
    let tables = oracle::table_groups(&build.assembly);
    let prefix = if toolchain.is_msvc() { 1 } else { 2 };
    // Each method's Rust name, and a piece of its symbol.
    let destructor = if toolchain.is_msvc() { "??_" } else { "D1Ev" };
    let classes: [(_, &[_]); 3] = [
        ("Drawable", &[("draw", "draw"), ("hide", "hide"), ("drop", destructor)]),
        ("Player", &[("crouch", "crouch"), ("type_", "type")]),
        ("Abstract", &[("first", "first"), ("second", "second"), ("drop", destructor)]),
    ];
    for ((class, methods), group) in classes.into_iter().zip(groups) {
        let slot =
            |piece| tables[group][prefix..].iter().position(|it| it.contains(piece)).unwrap();
        let expected = methods.iter().map(|&(name, piece)| (name.to_owned(), slot(piece)));
        assert_eq!(declared(&named, class), expected.collect(), "{named}");
        for &(name, piece) in methods {
            // Only `Drawable` is a later base of some class.
            let prefix = if class == "Drawable" { "drawable_slot" } else { "slot" };
            let name =
                if name == "drop" { name.into() } else { format!("{prefix}_{}", slot(piece)) };
            assert_eq!(declared(&stripped, class).get(&name), Some(&slot(piece)), "{stripped}");
        }
    }

    let layouts = oracle::layouts(toolchain, &source("zoo.cpp"));
    let player = &layouts["game::Player"];
    let drawable = player.bases.iter().find(|base| base.0 == "game::Drawable").unwrap().1;
    for code in [&named, &stripped] {
        syn::parse_file(code).unwrap();
        for text in [
            &format!("name = \"game::Player\",\n    size = {:#x},", player.size),
            &format!("resolve(vtable_rt::find_table(\"game::Player\", {drawable:#x})),"),
            &format!("#[at({drawable:#x})] #[base] pub drawable: Drawable,"),
            "// `dynamic_cast` reaches the virtual base Device.",
            "#[at(0x0)] #[base] drawable: Drawable,",
            "name = \"Array<char, 3>\"",
        ] {
            assert!(code.contains(text), "no `{text}` in\n{code}");
        }
        assert_eq!(code.contains("struct, name = \"File\""), toolchain.is_msvc());
    }
    let draw = tables[groups[1]][prefix..].iter().position(|it| it.contains("Player4draw"));
    assert_eq!(draw.is_none(), toolchain.is_msvc());
    assert!(draw.is_none_or(|it| {
        named.contains(&format!("#[overrides(slot = {it})] pub unsafe fn draw("))
    }));
    assert!(
        named.contains("fn draw(&self, arg0: i32, arg1: *const core::ffi::c_char);"),
        "{named}"
    );
}

#[test]
fn itanium() {
    check(GCC, ["_ZTVN4game8DrawableE", "_ZTVN4game6PlayerE", "_ZTV8Concrete"]);
}

#[test]
fn microsoft() {
    check(MSVC, ["??_7Drawable@game@@6B@", "??_7Player@game@@6BEntity@1@@", "??_7Concrete@@6B@"]);
}

#[test]
fn a_class_comes_with_its_bases_and_any_name_gives_valid_rust() {
    let code = run(inspect(&crate::libraries::libstdcxx("g++")).args(["-frust", "-c", "std::*"]));
    let mut names = std::collections::HashSet::new();
    for item in syn::parse_file(&code).unwrap().items {
        let syn::Item::Struct(class) = item else { continue };
        for field in &class.fields {
            let syn::Type::Path(base) = &field.ty else { panic!("a base is no path") };
            assert!(names.contains(&base.path.get_ident().unwrap().to_string()));
        }
        assert!(names.insert(class.ident.to_string()), "{} is declared twice", class.ident);
    }
    assert!(names.contains("RuntimeError"));
}
