//! Shadows and RTTI in a library that is stripped and exports no class.

use crate::package::Package;
use std::process::Command;
use vtable_test_support::{HOST, ROOT, aborts, run};

const NAME: &str = "shadow_mod";

fn build(mut compiler: Command, file: &str, flags: &[&str]) {
    run(compiler
        .args(["-O2", "-s", "-shared", "-fPIC", "-fvisibility=hidden", "-o", file])
        .arg(format!("{ROOT}/tests/linking/shadow/host.cpp"))
        .args(flags));
}

/// Only the program is optimised, which spares a second build of the crates.
fn cargo_run(package: &Package) -> Command {
    let mut cargo = package.cargo_run("shadow/main.rs", &[]);
    for setting in ["opt-level=1", "debug-assertions=false"] {
        cargo.args(["--config", &format!("profile.dev.package.{NAME}.{setting}")]);
    }
    cargo
}

/// One test, because its parts share a package.
#[test]
fn a_stripped_library_is_searched_and_shadowed() {
    let package = Package::new(NAME, HOST);
    build(package.gcc(), "gcc.so", &["-fno-devirtualize-speculatively"]);
    build(package.command("clang++-19"), "clang.so", &["-stdlib=libc++"]);
    build(package.gcc(), "bare.so", &["-fno-rtti", "-Wl,-z,norelro,-z,noseparate-code"]);
    let expected = "host::Actor at 0\nhost::Saved at 16\n\
        2 tables fit `host::Room`; take the vptr of a live object instead\n54 46 54 4 9\n";
    assert_eq!(run(cargo_run(&package).args(["--", "gcc.so", "4"])), expected);
    assert_eq!(run(package.command(package.program()).args(["clang.so", "4"])), expected);
    let expected = "this `host::Actor` was compiled without RTTI\n\
        `bare.so` has no table with RTTI for `host::Room`\n54 46 54 4 9\n";
    assert_eq!(run(package.command(package.program()).args(["bare.so", "4"])), expected);

    a_panic_aborts_before_it_reaches_cpp(&package);
    a_shadow_without_state_adds_no_instruction(&package);
}

fn a_panic_aborts_before_it_reaches_cpp(package: &Package) {
    let (_, errors) = aborts(package.command(package.program()).args(["gcc.so", "13"]));
    assert!(errors.contains("unlucky") && errors.contains("panic in host::Actor::hit"), "{errors}");
}

fn a_shadow_without_state_adds_no_instruction(package: &Package) {
    let mut valgrind = package.command("valgrind");
    valgrind.args(["--tool=callgrind", "--callgrind-out-file=counts"]);
    valgrind.args(["--toggle-collect=host_drive", "--dump-after=host_drive"]);
    run(valgrind.arg(package.program()).args(["gcc.so", "1000"]));
    let [plain, bare] = ["counts.1", "counts.2"].map(|file| {
        let counts =
            std::fs::read_to_string(valgrind.get_current_dir().unwrap().join(file)).unwrap();
        let total = counts.lines().find_map(|line| line.strip_prefix("totals: "));
        total.unwrap().parse::<usize>().unwrap()
    });
    assert!((1000..=plain).contains(&bare), "{bare} instructions, and {plain} without a shadow");
}
