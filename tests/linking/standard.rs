//! The standard types link only with the library that they come from.

use crate::package::Package;
use vtable_test_support::{HOST, fails, run};

fn check(name: &'static str, linked: &str, other: &str, wrong_types: &[&str], missing: &str) {
    let package = Package::new(name, HOST).with_edition("2021");
    let cargo = |library: &str, used: &str| {
        let mut cargo = package.cargo_run("program/standard.rs", &[linked]);
        cargo.env("LIBRARY", library).env("TYPE", used);
        cargo
    };
    assert_eq!(run(&mut cargo(linked, "all")), "\"x\" text view true 1");
    for used in wrong_types {
        let errors = fails(&mut cargo(other, used));
        assert!(errors.contains("linking with") && errors.contains(missing), "{used}: {errors}");
    }
}

#[test]
fn with_libstdcxx() {
    let types = ["text", "view", "unique", "shared"];
    check("with_libstdcxx", "stdc++", "c++", &types, "undefined symbol: std::__1::");
}

#[test]
fn with_libcxx() {
    check("with_libcxx", "c++", "stdc++", &["view"], "undefined symbol: std::__cxx11::");
}
