//! What rust-analyzer makes of classes.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod server;

use serde_json::{Value, json};
use server::{Server, document};
use std::{fs, path::Path};
use vtable_test_support::{ROOT, write_workspace};

const USER: &str = include_str!("user.rs");

fn line_of(text: &str) -> usize {
    USER.lines().position(|line| line.contains(text)).unwrap()
}

fn errors(server: &mut Server, file: &Path) -> Vec<Value> {
    let report =
        server.request("textDocument/diagnostic", json!({ "textDocument": document(file) }));
    report["items"].as_array().unwrap().iter().filter(|it| it["severity"] == 1).cloned().collect()
}

#[test]
#[ignore = "needs rust-analyzer and rust-src; `scripts/test editor` installs them and runs it"]
fn inherited_methods_are_completed_and_only_mistakes_are_marked() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("editor");
    let standalone = Path::new(ROOT).join("tests/standalone").canonicalize().unwrap();
    let manifest = format!(
        "package = {{ name = 'user', edition = '2024' }}
         lib.path = 'user.rs'
         dependencies.objects = {{ package = 'vtable-rt', path = '{ROOT}/vtable-rt' }}
         dependencies.vtable-standalone.path = {standalone:?}"
    );
    write_workspace(&folder, &manifest);
    let user = folder.join("user.rs");
    fs::write(&user, USER).unwrap();
    let mut server = Server::start(&folder);

    let position = json!({ "line": line_of("square.extent()"), "character": "    square.".len() });
    let place = json!({ "textDocument": document(&user), "position": position });
    let offers = server.request("textDocument/completion", place);
    let names: Vec<_> =
        offers["items"].as_array().unwrap().iter().map(|it| &it["filterText"]).collect();
    // Its own, and one from two levels up in another crate.
    for method in ["extent", "sides"] {
        assert!(names.contains(&&method.into()), "`{method}` is not among {names:?}");
    }

    let found = errors(&mut server, &user);
    let lines: Vec<_> = found.iter().map(|error| &error["range"]["start"]["line"]).collect();
    assert_eq!(lines, [line_of("square.sides(1)")], "{found:#?}");
    for entry in fs::read_dir(standalone.join("src/features")).unwrap() {
        let file = entry.unwrap().path();
        assert_eq!(errors(&mut server, &file), [Value::Null; 0], "in {}", file.display());
    }
}
