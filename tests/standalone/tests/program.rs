//! Runs the program, which lets aborts be observed.

use std::{
    os::unix::process::ExitStatusExt,
    process::{Command, Output},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_vtable-standalone");
const SIGABRT: i32 = 6;

fn run(command: &mut Command) -> (Output, String) {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[&*output.stdout, &output.stderr].concat()).into_owned();
    (output, text)
}

#[test]
fn a_class_derives_from_another_crate() {
    let (output, text) = run(&mut Command::new(PROGRAM));
    assert_eq!((output.status.code(), &*text), (Some(0), "Some(\"square\") 4 5\n"));
}

#[test]
fn no_cpp_runtime_is_loaded() {
    let (_, libraries) = run(Command::new("ldd").arg(PROGRAM));
    assert!(libraries.contains("libc.so") && !libraries.contains("c++"), "{libraries}");
}

#[test]
fn aborts_name_the_method() {
    for (argument, message) in [
        ("pure", "pure virtual method called: geo::Shape::extent"),
        ("run", "panic in Failing::run"),
        ("drop", "panic in Failing::drop"),
    ] {
        let (output, text) = run(Command::new(PROGRAM).arg(argument));
        assert!(output.status.signal() == Some(SIGABRT) && text.contains(message), "{text}");
    }
}
