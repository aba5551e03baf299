//! What rustdoc makes of classes.

use std::{fs, path::Path};
use vtable_test_support::{HOST, cargo, run, target_folder};

/// The words of a page's body, without markup.
fn text_of(page: &Path) -> String {
    let html = fs::read_to_string(page).unwrap();
    let body = html.split_once("<main>").map_or("", |(_, body)| body);
    body.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

fn all_text(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { all_text(&path) } else { text_of(&path) }).collect()
}

#[test]
fn pages_show_bases_and_virtual_methods_and_no_plumbing() {
    run(cargo(HOST).args(["doc", "--offline", "--no-deps", "--lib", "-p", "vtable-standalone"]));
    let pages = target_folder().join("doc/vtable_standalone");

    for (class, phrase) in [
        ("Device", "Pure virtual.\nThe next byte."),
        ("Device", "Virtual.\nThe object, as"),
        ("Reader", "Device (virtual, field device)"),
        ("Reader", "Virtual; overrides Device::itself.\nThe reader."),
        ("Modem", "Reader (field reader)\nWriter (field writer)"),
        ("Modem", "Pure virtual.\nThe next byte."),
    ] {
        let text = text_of(&pages.join(format!("features/diamond/struct.{class}.html")));
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
    let text = all_text(&pages);
    for plumbing in [
        "__",
        "Storage",
        "Contains",
        "BaseAt",
        "Converts",
        "HasVirtual&lt;",
        "Opaque",
        "Gap&lt;",
        "Macros",
    ] {
        let found = text.lines().find(|line| line.contains(plumbing));
        assert_eq!(found, None, "{plumbing} is shown");
    }
}
