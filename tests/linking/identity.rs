//! Classes of one name, in two versions of a crate and in two shared libraries.

use crate::package::sources_folder;
use std::fs;
use vtable_test_support::{HOST, ROOT, cargo, fails, run, write_workspace};

#[test]
fn no_class_takes_the_place_of_its_namesake() {
    let folder = sources_folder().join("twins");
    let manifest = |name: &str, version: u8, rest: &str| {
        let common = if name == "common" { "" } else { "dependencies.common.path = '../common'" };
        format!(
            "package = {{ name = '{name}', version = '{version}.0.0', edition = '2024' }}
             dependencies.vtable-rt.path = '{ROOT}/vtable-rt'
             {common}
             {rest}"
        )
    };
    let write = |directory: &str, name: &str, version: u8, rest: &str| {
        fs::create_dir_all(folder.join(directory)).unwrap();
        fs::write(folder.join(directory).join("Cargo.toml"), manifest(name, version, rest))
            .unwrap();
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
         dependencies.fourth.path = '../fourth'"
    );
    write_workspace(&folder.join("program"), &manifest("twins", 1, &program));

    let cargo = |program: &str| {
        let mut cargo = cargo(HOST);
        cargo.args(["run", "--offline", "--target", HOST, "--bin", program]);
        cargo.current_dir(folder.join("program"));
        cargo
    };
    assert_eq!(run(&mut cargo("twins")), "0101");
    assert_eq!(run(cargo("twins").args(["libthird.so", "libfourth.so"])), "0123401234");
    let errors = fails(&mut cargo("clash"));
    assert!(errors.contains("linking with") && errors.contains("vtable for Last"), "{errors}");
}
