//! `--check` on hand-written declarations, while their header changes.

use crate::{Project, assert_has, fails, succeeds};

const HEADER: &str = "struct Base { virtual ~Base(); };
    struct Out : Base { virtual void Put(int); virtual void flush() = 0; virtual void Put(float); void stop(); int m_count; };";

const RUST: &str = r#"
    use vtable_rt::prelude::*;
    #[class(unsafe(extern), struct, name = "Base")] pub struct Base {}
    #[methods] impl Base { #[virt] fn drop(&self); }
    #[class(unsafe(extern), struct, name = "Out")]
    pub struct Out { #[base] base: Base, pub count: std::cell::Cell<i32> }
    #[methods]
    impl Out {
        #[virt(name = "Put")] pub fn put(&self, value: i32);
        #[virt(pure)] pub fn flush(&self);
        #[virt(name = "Put")] pub fn put_float(&self, value: f32);
        #[link_name = "_ZN3Out4stopEv"] pub fn stop(&self);
    }
    include!("checks.rs");"#;

fn project(from: &str, to: &str) -> Project {
    let project = Project::new(HEADER.replace(from, to));
    project.write("main.rs", RUST);
    project
}

#[test]
fn right_declarations_pass() {
    let project = project("", "");
    project.import("a.h --check main.rs -o checks.rs");
    assert_has(
        &project.read("checks.rs"),
        &[".slot(\"put_float\", 4)", ".field(\"count\", 8..12)"],
    );
    succeeds(&mut project.check(RUST));
}

#[test]
fn a_change_of_members_fails_the_command() {
    for (from, to, message) in [
        (
            "void stop();",
            "virtual void close(); void stop();",
            "`Out`: the virtual method `close()` is missing",
        ),
        ("virtual void flush() = 0;", "", "C++ has no virtual method for `flush`"),
        ("Put(float)", "Put(double)", "`put_float` has other parameters in C++"),
        ("stop()", "stop(int)", "no member has the symbol of `stop`"),
        (": Base", ": virtual Base", "its bases in C++ are `virtual Base`"),
    ] {
        assert_has(&project(from, to).refusal("a.h --check main.rs"), &[message]);
    }
}

#[test]
fn a_change_of_numbers_fails_the_build() {
    for (from, to, message) in [
        (
            "virtual void Put(int); virtual void flush() = 0;",
            "virtual void flush() = 0; virtual void Put(int);",
            "the slot of `Out::put` is 3 in C++, but 2 in Rust",
        ),
        (
            "int m_count",
            "short extra; int m_count",
            "the offset of `Out::count` is 12 in C++, but 8 in Rust",
        ),
    ] {
        let project = project(from, to);
        project.import("a.h --check main.rs -o checks.rs");
        assert_has(&fails(&mut project.check(RUST)), &[message]);
    }
}

#[test]
fn the_hand_written_streambuf_agrees_with_libstdcxx() {
    let source = include_str!("../../../tests/libraries/streambuf/declarations.rs");
    let project = Project::new("");
    project.write("main.rs", source);
    let checks = project.import("streambuf --check main.rs");
    assert_has(&checks, &[".slot(\"overflow\", 13)"]);
    succeeds(project.check(&format!("{source}{checks}")).arg("-Adead_code"));
}

#[test]
fn a_partial_class_is_held_to_the_numbers_that_it_states() {
    let project = project("", "");
    let declare = |size: usize, slot: usize| {
        let class =
            format!("#[class(unsafe(extern), name = \"Out\", size = {size:#x})] struct Out {{}}");
        project.write(
            "main.rs",
            format!(
                "{class} #[methods] impl Out {{ #[virt(pure, slot = {slot})] fn flush(&self); }}"
            ),
        );
    };
    declare(16, 3);
    project.import("a.h --check main.rs");
    declare(24, 2);
    assert_has(
        &project.refusal("a.h --check main.rs"),
        &["its size in C++ is 16", "the slot of `flush` in C++ is 3"],
    );
}
