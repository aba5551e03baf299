//! Headers, names and options, good and bad.

use vtable_test_support::{fails, run};

use crate::{Project, assert_has};

const HEADER: &str = "namespace net {
    /// Listens.
    struct Listener { virtual int port() = 0; };
    struct Later;
    template <class T> struct Box { static_assert(sizeof(T) > 1, \"too small\"); virtual T get(); };
    namespace v2 { struct Socket {}; }
    struct Socket {};
}
";

#[test]
fn a_wrong_class_is_explained() {
    let project = Project::new(HEADER);
    for (class, message) in [
        ("net::Listner", "no class `net::Listner`; did you mean `net::Listener`"),
        ("Socket", "ambiguous; write `net::v2::Socket` or `net::Socket`"),
        ("Later", "only declares `net::Later`"),
        ("Box", "`net::Box` is a template"),
        ("net::Box<Nothing>", "undeclared identifier 'Nothing'"),
        ("net::Box<int>;int", "is no class name"),
        ("other::*", "no class that matches"),
        ("Listener --opaque Missing", "cannot make `Missing` opaque"),
        ("Listener --target riscv64-unknown-linux-gnu", "is not supported"),
        ("Listener --target nonsense", "nonsense"),
    ] {
        assert_has(&project.refusal(&format!("a.h --class {class}")), &[message]);
    }
}

#[test]
fn a_broken_header_shows_diagnostics_and_replaces_nothing() {
    let project = Project::new("struct A {\n    virtual Missing f();\n};\n");
    project.write("out.rs", "old");
    project.write("shim.cpp", "old");
    let message = project.refusal("a.h --class A -o out.rs --shim shim.cpp");
    assert_has(&message, &["a.h:2:13: error: unknown type name 'Missing'"]);
    assert_has(&project.refusal("absent.h --class A"), &["'absent.h' file not found", "-IFOLDER"]);
    assert_eq!([project.read("out.rs"), project.read("shim.cpp")], ["old", "old"]);
}

#[test]
fn several_headers_are_read_in_order() {
    let project = Project::new("struct A { virtual void f(); };");
    project.write("b.h", "struct B : A {};");
    assert_has(&project.import("a.h b.h --class B"), &["pub struct A", "pub struct B"]);
    assert_has(&project.refusal("b.h a.h --class B"), &["b.h:1:12: error"]);
}

#[test]
fn no_output_replaces_a_header() {
    let project = Project::new("#include \"b.h\"\n");
    project.write("b.h", HEADER);
    for output in ["-o a.h", "-o b.h", "--shim b.h"] {
        assert_has(
            &project.refusal(&format!("a.h --class Listener {output}")),
            &["would replace the input"],
        );
    }
    assert_eq!(project.read("b.h"), HEADER);
}

#[test]
fn a_missing_libclang_says_what_to_install() {
    let project = Project::new(HEADER);
    let message =
        fails(project.tool("a.h --class Listener").env("LIBCLANG_PATH", project.path("")));
    assert_has(&message, &["cannot load libclang", "apt install libclang-19-dev"]);
}

#[test]
fn headers_are_read_as_editors_save_them() {
    let expected = Project::new(HEADER).import("a.h --class Listener");
    let windows = format!("\u{feff}{}", HEADER.replace('\n', "\r\n"));
    assert_eq!(Project::new(windows).import("a.h --class Listener"), expected);
    let latin1 = Project::new(b"/// Gr\xf6\xdfe\nstruct A { virtual int f() { return 1; } };");
    assert_has(&latin1.import("a.h --class A"), &["/// Gr", "pub fn f(&self) -> i32 {"]);
    let utf16: Vec<u8> =
        format!("\u{feff}{HEADER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_has(&Project::new(utf16).refusal("a.h --class Listener"), &["UTF-16"]);
}

#[test]
fn a_compilation_database_gives_paths_and_macros_and_writes_nothing() {
    let project =
        Project::new("#include <config.h>\nstruct A { virtual ~A(); char name[LENGTH + EXTRA]; };");
    project.write("my include/config.h", "#define EXTRA 3");
    let command =
        "g++ '-I../my include' -DLENGTH=20 -fno-gnu-unique -Werror -MD -MF a.d -o a.o -c ../a.cpp";
    let entry = serde_json::json!([{ "directory": project.path("build"), "command": command, "file": "../a.cpp" }]);
    project.write("build/compile_commands.json", entry.to_string());
    for database in ["build", "build/compile_commands.json"] {
        assert_has(&project.import(&format!("a.h --class A -p {database}")), &["[c_char; 23]"]);
    }
    assert!(!project.path("a.d").exists() && !project.path("build/a.d").exists());
    project.write("build/compile_commands.json", "[{");
    assert_has(&project.refusal("a.h --class A -p build"), &["not a valid compilation database"]);
}

#[test]
fn the_target_decides_symbols_and_slots() {
    let project =
        Project::new("struct A { virtual ~A(); virtual void f(int); virtual void f(char); };");
    for (target, symbol, slot) in [
        ("x86_64-unknown-linux-gnu", "\"_ZN1A1fEc\"", 3),
        ("aarch64-apple-darwin", "\"_ZN1A1fEc\"", 3),
        ("x86_64-pc-windows-msvc", "\"?f@A@@UEAAXD@Z\"", 1),
        ("i686-pc-windows-msvc", "\"?f@A@@UAEXD@Z\"", 1),
    ] {
        let rust = project.import(&format!("a.h --class A --target {target}"));
        assert_has(&rust, &[symbol, &format!(".slot(\"f_char\", {slot})")]);
    }
    let rust = project.import("a.h --class A --target x86_64-pc-windows-gnu");
    assert_has(&fails(&mut project.check(&rust)), &["these declarations are for x86_64 MinGW"]);
}

#[test]
fn neither_output_is_replaced_without_the_other() {
    let project = Project::new(HEADER);
    project.write("old", "old");
    for (outputs, message) in [
        ("--shim old -o absent/a.rs", "cannot write absent/a.rs"),
        ("--shim absent/a.cpp -o old", "cannot write absent/a.cpp"),
        ("--shim ./old -o old", "a file each"),
        ("--shim ./new -o new", "a file each"),
    ] {
        assert_has(&project.refusal(&format!("a.h --class Listener {outputs}")), &[message]);
        assert_eq!(project.read("old"), "old");
        assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_generated_header_replaces_no_source_of_a_crate() {
    let project = Project::new("");
    for file in ["src/lib.rs", "Cargo.toml", "Cargo.lock"] {
        project.write(file, "old");
        let mut tool = project.command(env!("CARGO_BIN_EXE_cargo-vtable"));
        assert_has(&fails(tool.args(["header", "-o", file])), &["end the header's name in `.h`"]);
        assert_eq!(project.read(file), "old");
    }
}

#[test]
fn a_shim_moves_with_its_project() {
    let project = Project::new("");
    project.write("old/sdk/a.h", "struct A { virtual void f(); int g(int n) { return n + 1; } };");
    project.write("old/src/shim.cpp", "");
    project.import("old/sdk/a.h --class A --shim old/src/shim.cpp");
    std::fs::rename(project.path("old"), project.path("new")).unwrap();
    assert_has(&project.read("new/src/shim.cpp"), &["#include \"../sdk/a.h\""]);
    run(project.command("g++").args(["-fsyntax-only", "new/src/shim.cpp"]));
}
