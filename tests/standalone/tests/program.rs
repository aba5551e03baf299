//! Runs the program, which lets aborts be observed.

use std::process::Command;
use vtable_test_support::{aborts, run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_vtable-standalone");

#[test]
fn a_class_derives_from_another_crate() {
    assert_eq!(run(&mut Command::new(PROGRAM)), "Some(\"square\") 4 5\n");
}

#[test]
fn no_cpp_runtime_is_loaded() {
    let libraries = run(Command::new("ldd").arg(PROGRAM));
    assert!(libraries.contains("libc.so") && !libraries.contains("c++"), "{libraries}");
}

#[test]
fn aborts_name_the_method() {
    for (argument, message) in [
        ("pure", "pure virtual method called: geo::Shape::extent"),
        ("run", "panic in Failing::run"),
        ("drop", "panic in Failing::drop"),
    ] {
        let (_, errors) = aborts(Command::new(PROGRAM).arg(argument));
        assert!(errors.contains(message), "{errors}");
    }
}
