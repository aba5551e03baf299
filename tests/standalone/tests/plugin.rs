//! A C++ host loads the `plugin` example.

use std::{path::Path, process::Command};

#[test]
fn a_host_finds_a_second_interface_under_both_runtimes() {
    let (package, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let plugin =
        Path::new(env!("CARGO_BIN_EXE_vtable-standalone")).with_file_name("examples/libplugin.so");
    assert!(
        plugin.exists(),
        "run `cargo test -p vtable-standalone`, which builds {}",
        plugin.display()
    );
    // libc++ needs the host's type names exported, whatever language the plug-in is in.
    for (compiler, flags) in [("g++", &[][..]), ("clang++-19", &["-stdlib=libc++", "-rdynamic"])] {
        let host = scratch.join(format!("host-{compiler}"));
        let built = Command::new(compiler)
            .args(flags)
            .arg(package.join("tests/host.cpp"))
            .arg("-o")
            .arg(&host)
            .status();
        assert!(built.expect(compiler).success());
        assert_eq!(Command::new(host).arg(&plugin).status().unwrap().code(), Some(7), "{compiler}");
    }
}
