//! What misuse looks like. `TRYBUILD=overwrite cargo test --test ui` updates the snapshots.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod limits;
mod mutants;
mod rustc;

use std::{fs, path::Path};

#[test]
fn misuse_is_reported_as_in_the_snapshots() {
    let cases = trybuild::TestCases::new();
    // With a case that must pass, trybuild builds instead of checking. Some errors need that.
    cases.pass("tests/ui/valid.rs");
    cases.pass("tests/ui/depth.rs");
    cases.compile_fail("tests/ui/*/*.rs");
}

/// rustc quotes the standard library only where `rust-src` is installed.
#[test]
fn no_snapshot_points_into_the_standard_library() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui");
    let snapshots: Vec<_> = entries(&root)
        .filter(|topic| topic.is_dir())
        .flat_map(|topic| entries(&topic))
        .filter(|file| file.extension().is_some_and(|extension| extension == "stderr"))
        .collect();
    assert!(!snapshots.is_empty());
    for snapshot in snapshots {
        let text = fs::read_to_string(&snapshot).unwrap();
        assert!(!text.contains("$RUST") && !text.contains("/rustc/"), "{}", snapshot.display());
    }
}
