//! Checks source that a test has generated.

use regex_lite::Regex;
use std::{env, fs, path::PathBuf, process::Command, sync::LazyLock};
use vtable_test_support::{HOST, cargo, run};

static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = ["build", "--offline", "--package=vtable-rt", "--message-format=json"];
    let artifacts = run(cargo(HOST).args(build));
    Regex::new(r#"[^"]*/libvtable_rt\.rlib"#).unwrap().find(&artifacts).unwrap().as_str().into()
});

/// rustc's errors, a line each. There must be some.
pub fn errors(source: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("source.rs");
    fs::write(&file, source).unwrap();
    let check = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=short"])
        .args(["-Awarnings", &format!("--extern=vtable_rt={}", RUNTIME.display()), "-L"])
        .arg(RUNTIME.with_file_name("deps"))
        .arg("--out-dir")
        .args([folder.path(), &file])
        .output()
        .unwrap();
    let text = String::from_utf8(check.stderr).unwrap();
    assert_eq!(check.status.code(), Some(1), "rustc did not just report errors:\n{text}");
    text
}
