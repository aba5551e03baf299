//! Every class in the public headers of four libraries imports, passes its own check, and compiles
//! with its shim.

use std::fs;
use std::path::Path;

use vtable_test_support::run;

use crate::Project;

/// Xerces installs these too. They need other libraries or systems.
const BACK_ENDS: [&str; 5] =
    ["NetAccessors", "MsgLoaders", "Transcoders", "FileManagers", "MutexManagers"];

fn includes(path: &Path) -> String {
    let Ok(entries) = fs::read_dir(path) else {
        let is_header = path.extension().is_some_and(|it| it == "h" || it == "hpp");
        return if is_header {
            format!("#include \"{}\"\n", path.display())
        } else {
            String::new()
        };
    };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.retain(|path| !BACK_ENDS.iter().any(|name| path.ends_with(name)));
    paths.iter().map(|path| includes(path)).collect()
}

fn import_all(headers: &str, classes: &str, at_least: usize) {
    let project = Project::new(includes(&Path::new("/usr/include").join(headers)));
    let rust = project.import(&format!("a.h --class {classes} --shim shim.cpp"));
    let count = rust.matches("expect::<").count();
    assert!(count >= at_least, "only {count} classes");
    for gap in ["is opaque:", "only keeps the slot", "is left out"] {
        assert_eq!(rust.lines().find(|line| line.contains(gap)), None);
    }
    project.write("a.rs", &rust);
    let checks = project.import("a.h --check a.rs");
    run(&mut project.check(&(rust + &checks)));
    run(project.command("g++").args(["-fsyntax-only", "shim.cpp"]));
}

#[test]
fn leveldb() {
    import_all("leveldb", "leveldb::*", 20);
}

#[test]
fn tinyxml2() {
    import_all("tinyxml2.h", "tinyxml2::*", 15);
}

#[test]
fn box2d() {
    import_all("box2d", "b2*", 80);
}

#[test]
fn xerces() {
    import_all("xercesc", "xercesc::*", 400);
}
