//! Builds the host for each C++ library, and has it load the plug-in of this build.

use std::{env, path::Path, process::Command};

const TRANSCRIPT: &str = "\
word count listens: true, exports: false
insert: see you soon
insert: bye
insert: Kind regards
total: 6
log: counted 6 words
";

fn check(name: &str, compiler: &str, library: &[&str]) {
    let test = env::current_exe().unwrap();
    let host = test.with_extension(name);
    // `scripts/cross/run.sh sanitize` sets these, and builds the plug-in with AddressSanitizer.
    let compiler = env::var("CXX_x86_64_unknown_linux_gnu").unwrap_or(compiler.into());
    let flags = env::var("CXXFLAGS_x86_64_unknown_linux_gnu").unwrap_or_default();
    let mut build = Command::new(&compiler);
    build.args(library).args(flags.split_whitespace());
    build.arg(if cfg!(debug_assertions) { "-O0" } else { "-O2" });
    build.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("host.cpp")).arg("-o").arg(&host);
    assert!(build.status().expect(&compiler).success());

    let output = Command::new(host).arg(test.with_file_name("libword_count.so")).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{errors}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), TRANSCRIPT);
}

#[test]
fn under_libstdcxx() {
    check("libstdcxx", "g++", &[]);
}

#[test]
fn under_libcxx() {
    check("libcxx", "clang++-19", &["-stdlib=libc++"]);
}
