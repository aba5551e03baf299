//! Classes of one name, in two versions of a crate and in two shared libraries.

use crate::package::{LINUX, ROOT, build_folder, run};
use std::{fs, process::Command};

#[test]
fn no_class_takes_the_place_of_its_namesake() {
    let folder = build_folder().join("twins");
    let write = |directory: &str, name: &str, version: u8, rest: &str| {
        let common = if name == "common" { "" } else { "dependencies.common.path = '../common'" };
        let manifest = format!(
            "package = {{ name = '{name}', version = '{version}.0.0', edition = '2024' }}
             dependencies.vtable-rt.path = '{ROOT}/vtable-rt'
             {common}
             {rest}"
        );
        fs::create_dir_all(folder.join(directory)).unwrap();
        fs::write(folder.join(directory).join("Cargo.toml"), manifest).unwrap();
    };
    let path = |file: &str| format!("path = '{ROOT}/tests/linking/twins/{file}.rs'");
    let (twin, main, clash) = (path("twin"), path("main"), path("clash"));
    let linked = format!("lib.{twin}\nfeatures.symbols = []");
    let loaded =
        format!("{linked}\nfeatures.default = ['symbols']\nlib.crate-type = ['lib', 'cdylib']");
    write("common", "common", 1, &format!("lib.{}", path("common")));
    write("old", "twin", 1, &linked);
    write("new", "twin", 2, &linked);
    write("third", "third", 3, &loaded);
    write("fourth", "fourth", 4, &loaded);
    let program = format!(
        "bin = [{{ name = 'twins', {main} }}, {{ name = 'clash', {clash} }}]
         dependencies.old = {{ package = 'twin', path = '../old' }}
         dependencies.new = {{ package = 'twin', path = '../new' }}
         dependencies.third.path = '../third'
         dependencies.fourth.path = '../fourth'
         workspace = {{}}"
    );
    write("program", "twins", 1, &program);
    fs::copy(format!("{ROOT}/Cargo.lock"), folder.join("program/Cargo.lock")).unwrap();

    let cargo = |program: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--offline", "--target", LINUX, "--bin", program]);
        cargo.current_dir(folder.join("program")).env("CARGO_TARGET_DIR", build_folder());
        cargo
    };
    assert_eq!(run(&mut cargo("twins")), "0101");
    assert_eq!(run(cargo("twins").args(["libthird.so", "libfourth.so"])), "0123401234");
    let errors = String::from_utf8(cargo("clash").output().unwrap().stderr).unwrap();
    assert!(errors.contains("linking with") && errors.contains("vtable for Last"), "{errors}");
}
