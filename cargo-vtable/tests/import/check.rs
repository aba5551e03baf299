//! `--check` on hand-written declarations, while their header changes.

use vtable_test_support::{HOST, fails, run};

use crate::{Project, assert_has};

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
    run(&mut project.check(RUST));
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
    run(project.check(&format!("{source}{checks}")).arg("-Adead_code"));
}

#[test]
fn what_the_importer_writes_passes() {
    let header = include_str!("../../../tests/imported/cpp/sdk.h").to_owned()
        + "#include <functional>
           #include <ios>
           namespace sdk { inline namespace v2 {
               struct Failure : std::ios_base::failure { std::function<int()> retry(); };
           } }";
    let project = Project::new(header);
    project.import("a.h --class sdk::* -o a.rs --shim shim.cpp -- -std=c++17");
    let rust = project.read("a.rs");
    assert_has(&rust, &["name = \"std::ios_base::failure[abi:cxx11]\""]);
    let checks = project.import("a.h --check a.rs -- -std=c++17");
    run(&mut project.check(&(rust + &checks)));
}

#[test]
fn random_classes_that_the_importer_writes_pass() {
    let project = Project::new(crate::random::header(1, 40));
    for target in ["x86_64-pc-windows-msvc", "i686-pc-windows-msvc", HOST] {
        project.import(&format!("a.h --class * -o a.rs --shim shim.cpp --target {target}"));
        project.import(&format!("a.h --check a.rs -o checks.rs --target {target}"));
    }
    run(&mut project.check(&(project.read("a.rs") + &project.read("checks.rs"))));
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

const ACTOR: &str = "struct Base { virtual ~Base(); };
    struct Actor : Base { virtual void added(); virtual bool hit(float); virtual void heal(); long size(long); };";

fn actor(options: &str, methods: &str) -> (Project, String) {
    let source = format!(
        "use vtable_rt::prelude::*;
         #[class(unsafe(extern), struct, name = \"Actor\", {options})] pub struct Actor {{}}
         #[methods] impl Actor {{ {methods} }}
         include!(\"checks.rs\");"
    );
    let project = Project::new(ACTOR);
    project.write("main.rs", &source);
    (project, source)
}

#[test]
fn a_partial_class_is_held_to_numbers_that_are_no_literals() {
    let hit = "pub fn hit(&self, damage: f32) -> bool;";
    let both = format!("#[virt(slot = 1 + 2)] {hit} #[virt] pub fn heal(&self);");
    let resolved = format!("#[virt(slot = resolve(3))] {hit}");
    let skipping = "#[virt(slot = 2)] pub fn added(&self); #[virt] pub fn heal(&self);";
    for (options, methods, message) in [
        ("size = 4 + 4, slots = 5", &*both, None),
        ("slots = resolve(5)", &resolved, None),
        ("partial", skipping, Some("the slot of `Actor::heal` is 4 in C++, but 3 in Rust")),
        ("slots = 3 + 3", &both, Some("number of slots of `Actor` is 5 in C++, but 6 in Rust")),
        ("size = 8 + 8", &both, Some("the size of `Actor` is 8 in C++, but 16 in Rust")),
    ] {
        let (project, source) = actor(options, methods);
        project.import("a.h --check main.rs -o checks.rs");
        match message {
            Some(message) => assert_has(&fails(&mut project.check(&source)), &[message]),
            None => _ = run(&mut project.check(&source)),
        }
    }
    for (target, length) in [("x86_64-unknown-linux-gnu", 5), ("x86_64-pc-windows-msvc", 4)] {
        let message =
            actor("slots = 9", "").0.refusal(&format!("a.h --check main.rs --target {target}"));
        assert_has(&message, &[&format!("its number of slots in C++ is {length}")]);
    }
}

#[test]
fn conditions_are_decided_for_the_target_or_refused() {
    let (project, _) = actor(
        "partial",
        r#"#[cfg_attr(target_env = "msvc", virt(slot = 2))]
           #[cfg_attr(not(target_env = "msvc"), virt(slot = 2))]
           pub fn hit(&self, damage: f32) -> bool;
           #[cfg(all(unix, windows))] #[virt] pub fn absent(&self);"#,
    );
    assert_has(&project.refusal("a.h --check main.rs"), &["the slot of `hit` in C++ is 3"]);
    let checks = project.import("a.h --check main.rs --target x86_64-pc-windows-msvc");
    assert_has(&checks, &[".slot(\"hit\", 2)"]);
    let (project, _) = actor("partial", "#[cfg_attr(test, virt(slot = 4))] pub fn heal(&self);");
    assert_has(&project.refusal("a.h --check main.rs"), &["cannot decide `cfg_attr(test, …)`"]);
}

#[test]
fn results_and_c_types_are_compared() {
    let (hit, size) =
        ("#[virt(slot = 3)] pub fn hit", "#[link_name = \"_ZN5Actor4sizeEl\"] pub fn size");
    for (head, rest, message) in [
        (hit, "(&self, by: f32) -> i32;", "`hit` returns `bool` in C++"),
        (hit, "(&self, by: f32);", "`hit` returns `bool` in C++"),
        (hit, "(&self, by: core::ffi::c_int) -> bool;", "`hit` has other parameters"),
        (hit, "(&self, by: usize) -> bool;", "`hit` has other parameters"),
        ("#[virt(slot = 4)] pub fn heal", "(&self) -> u8;", "`heal` returns `void` in C++"),
        (size, "(&self, of: c_long) -> c_int;", "`size` returns `long` in C++"),
        (size, "(&self, of: c_double) -> isize;", "`size` has other parameters"),
    ] {
        let (project, _) = actor("partial", &format!("{head}{rest}"));
        assert_has(&project.refusal("a.h --check main.rs"), &[message]);
    }
    let right = format!("{hit}(&self, by: c_float) -> bool; {size}(&self, of: c_long) -> isize;");
    actor("partial", &right).0.import("a.h --check main.rs");
}

#[test]
fn a_symbol_must_be_that_of_its_method() {
    for (method, message) in [
        (r#"#[link_name = "_ZN5Actor4sizeEl"] fn size(of: c_long) -> c_long;"#, "takes `&self`"),
        (
            r#"#[virt(slot = 4)] #[link_name = "_ZN5Actor5addedEv"] pub fn heal(&self);"#,
            "`heal` has the symbol of `added()`",
        ),
    ] {
        assert_has(&actor("partial", method).0.refusal("a.h --check main.rs"), &[message]);
    }
}

#[test]
fn a_class_is_read_as_its_target_sees_it() {
    let project = Project::new(ACTOR);
    project.write(
        "main.rs",
        r#"#[cfg(windows)] #[class(unsafe(extern), name = "Absent")] struct Absent {}
           #[cfg_attr(unix, class(unsafe(extern), name = "Actor", size = 9))] struct Actor {}"#,
    );
    assert_has(&project.refusal("a.h --check main.rs"), &["`Actor`: its size in C++ is 8"]);
}

#[test]
fn a_file_that_is_not_rust_is_refused_at_its_fault() {
    let project = Project::new(ACTOR);
    for (source, place) in [
        ("struct A {}\r\n\r\n  impl A {\r\n", "main.rs:3:10:"),
        ("struct A {}\nconst É: &str = \"open;\n", "main.rs:2:17:"),
        ("struct A { a: u8 )", "main.rs:1:18:"),
    ] {
        project.write("main.rs", source);
        assert_has(&project.refusal("a.h --check main.rs"), &[place, "not valid Rust"]);
    }
}

#[test]
fn the_assertions_can_name_each_type_or_the_command_says_how() {
    let header = "template <class T> struct V { T x; }; struct S { int x; }; enum E { Old };";
    let rust = r#"
        #[derive(CppType)] #[repr(C)] #[cpp(name = "V<int>")] struct V<T = i32> { x: T }
        #[derive(CppType)] #[repr(C)] #[cpp(name = "E")] enum E { #[deprecated] Old }
        mod a { pub(super) mod b {
            //! Text.
            #[derive(vtable_rt::CppType)] #[repr(C)] #[cpp(name = "S")] pub struct S { x: i32 }
        } }"#;
    Project::notices(
        header,
        rust,
        &[
            ("pub struct S", "struct S", "could not name `a::b::S`; make `a::b::S` `pub(crate)`"),
            ("pub struct S", "pub(super) struct S", "make `a::b::S` `pub(crate)`"),
            ("pub struct S", "pub(crate) struct S", ""),
            ("pub(super) mod", "mod", "could not name `a::b::S`; make `a::b` `pub(crate)`"),
            ("T = i32", "T", "could not name `V`; give its parameters the arguments of its C++"),
            ("pub struct S", "#[cfg(test)] pub struct S", ""),
            ("mod a", "#[cfg(all(unix, feature = \"x\"))] mod a", ""),
            ("//! Text.", "#![cfg(test)]", ""),
            (
                "pub struct S { x: i32",
                "#[cfg(not(test))] pub struct S { x: i32, y: u8",
                "size of `a::b::S`",
            ),
        ],
    );
}
