//! Choosing classes, the text and the picture, and where they go.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::builds::*;
use crate::{inspect, json, list, oracle, refusal, run};

#[test]
fn classes_are_chosen_by_name_or_pattern() {
    let build = Build::zoo(MSVC, "-O1");
    let names = |patterns: &[&str]| -> Vec<_> {
        let document =
            json(inspect(&build.stripped).args(patterns.iter().flat_map(|it| ["--class", it])));
        list(&document["classes"])
            .iter()
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(names(&["game::*"]), ["game::Drawable", "game::Entity", "game::Player"]);
    assert_eq!(names(&["::File", ".?AUDevice@@", "File"]), ["Device", "File"]);
    assert_eq!(names(&["Player"]), ["game::Player"]);
    let message = refusal(inspect(&build.stripped).args(["--class", "Playr"]));
    assert!(message.contains("`Playr`; the nearest names are `game::Player`"), "{message}");
}

#[test]
fn text_shows_bases_and_slots() {
    let build = Build::zoo(GCC, "-O2");
    let symbols = oracle::symbols(&build.binary, &[]);
    let text = run(inspect(&build.binary).args(["--class", "File"]));
    let lines: Vec<_> =
        text.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")).collect();
    for line in [
        "class File : Reader, Writer".into(),
        "virtual base Device at 32".into(),
        format!("table {:#x}, vptr at 0", symbols["_ZTV4File"].0 + 24),
        format!("0 {:#x} File::write() [thunk, this -16]", symbols["_ZThn16_N4File5writeEv"].0),
    ] {
        assert!(lines.contains(&line), "no `{line}` in\n{text}");
    }
    assert!(text.contains("while Reader is built"));
}

#[test]
fn a_file_without_rtti_says_so() {
    let build = Build::zoo(GCC, "-O1 -fno-rtti -fno-exceptions");
    let text = run(&mut inspect(&build.stripped));
    assert!(text.contains("The file has no RTTI"), "{text}");
    assert!(refusal(inspect(&build.stripped).args(["-c", "File"])).contains("no RTTI"));
}

/// `INSPECT_OVERWRITE=1` saves a new picture.
#[test]
fn the_picture_in_the_readme_is_current() {
    let build = Build::zoo(GCC, "-O2");
    let picture = run(inspect(&build.binary).args(["--class", "game::Player", "--format", "svg"]));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/inspect.svg");
    if std::env::var_os("INSPECT_OVERWRITE").is_some() {
        fs::write(&path, &picture).unwrap();
    }
    // Addresses change with the linker's version.
    let without_addresses = |text: &str| -> Vec<String> {
        let pieces =
            text.split("0x").map(|it| it.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
        pieces.map(|it| it.replace('\r', "")).collect()
    };
    assert_eq!(without_addresses(&picture), without_addresses(&fs::read_to_string(path).unwrap()));
}

#[test]
fn no_text_in_a_picture_overlaps_another_or_leaves_the_sheet() {
    let build = Build::zoo(CLANG, "-O1");
    let picture = run(inspect(&build.binary).args(["--format", "svg"]));
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let number =
        |node: roxmltree::Node<'_, '_>, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let sheet = picture.root_element();
    let mut boxes: Vec<[f64; 3]> = Vec::new();
    for text in picture.descendants().filter(|it| it.has_tag_name("text")) {
        // DejaVu Sans Mono and Menlo, the widest of the listed fonts, advance by 0.602 em.
        let width =
            text.text().unwrap().chars().count() as f64 * 0.603 * number(sheet, "font-size");
        let [left, right, y] = [number(text, "x"), number(text, "x") + width, number(text, "y")];
        assert!(right < number(sheet, "width") && y < number(sheet, "height"), "{text:?}");
        assert!(
            !boxes.iter().any(|it| it[0] < right && left < it[1] && (it[2] - y).abs() < 16.0),
            "{text:?}"
        );
        boxes.push([left, right, y]);
    }
    assert!(picture.descendants().any(|it| it.text() == Some("Concrete::operator<(long)")));
}

#[test]
fn an_output_file_is_replaced_only_on_success() {
    let build = Build::zoo(GCC, "-O0");
    let output = build.path("classes.txt");
    fs::write(&output, "earlier").unwrap();
    refusal(inspect(&build.binary).args(["--class", "Absent", "--output"]).arg(&output));
    assert_eq!(fs::read_to_string(&output).unwrap(), "earlier");
    assert_eq!(run(inspect(&build.binary).arg("--output").arg(&output)), "");
    // Run directly, the program takes the same arguments without `vtable`.
    let direct =
        run(Command::new(env!("CARGO_BIN_EXE_cargo-vtable")).arg("inspect").arg(&build.binary));
    assert_eq!(fs::read_to_string(&output).unwrap(), direct);

    let before = fs::read(&build.binary).unwrap();
    assert!(
        refusal(inspect(&build.binary).arg("-o").arg(&build.binary)).contains("replace the input")
    );
    assert_eq!(fs::read(&build.binary).unwrap(), before);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = inspect(&build.binary).stdout(writer).output().unwrap();
    assert!(closed.status.success() && closed.stderr.is_empty());
}
