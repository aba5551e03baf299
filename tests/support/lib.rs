//! Starts tools and programs for the tests that run on the host only.

#![cfg(unix)]

use std::{
    env, fs,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
};

/// The checkout.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// The target on which these tests run.
pub const HOST: &str = "x86_64-unknown-linux-gnu";

/// What the command prints to its standard output. It must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    finish(command, "success", |status| status.success()).0
}

/// What the command prints to its standard error. It must exit with a code other than 0.
#[track_caller]
pub fn fails(command: &mut Command) -> String {
    finish(command, "an error", |status| status.code().is_some_and(|code| code != 0)).1
}

/// What the command prints to its standard output and error. It must abort.
#[track_caller]
pub fn aborts(command: &mut Command) -> (String, String) {
    const SIGABRT: i32 = 6;
    finish(command, "an abort", |status| status.signal() == Some(SIGABRT))
}

#[track_caller]
fn finish(command: &mut Command, wanted: &str, is_it: fn(ExitStatus) -> bool) -> (String, String) {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot run {command:?}; scripts/test installs the tools: {error}"),
    };
    let [printed, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let status = output.status;
    assert!(is_it(status), "{command:?} ended with {status}, not {wanted}:\n{printed}{errors}");
    (printed, errors)
}

/// The target folder in which the running test was built.
pub fn target_folder() -> PathBuf {
    let test = env::current_exe().expect("the test has a path");
    test.ancestors().nth(3).expect("it is in `debug/deps`").into()
}

/// Cargo with the tools for `target`. It builds in [`target_folder`], so that every test shares one
/// build of the macros.
pub fn cargo(target: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    if target != HOST {
        cargo = Command::new(format!("{ROOT}/scripts/cross/run.sh"));
        cargo.arg(target);
    }
    cargo.current_dir(ROOT).env("CARGO_TARGET_DIR", target_folder());
    cargo
}

/// Makes `folder` a workspace of its own, with the versions of the checkout's dependencies.
pub fn write_workspace(folder: &Path, manifest: &str) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("Cargo.toml"), format!("{manifest}\n[workspace]\n")).unwrap();
    fs::copy(format!("{ROOT}/Cargo.lock"), folder.join("Cargo.lock")).unwrap();
}
