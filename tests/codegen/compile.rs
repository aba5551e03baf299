//! Compiles the fixture and its twin for one target, with the same settings.

use crate::assembly::Assembly;
use regex_lite::Regex;
use std::{fs, process::Command};
use vtable_test_support::{ROOT, cargo, run};

const OUTPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/codegen");

pub struct Twins {
    pub target: &'static str,
    pub rust: Assembly,
    pub clang: Assembly,
    /// The fixture's object file.
    pub object: String,
}

impl Twins {
    pub fn compile(target: &'static str) -> Self {
        let stem = compile_fixture(target);
        let read = |extension| fs::read_to_string(format!("{stem}.{extension}")).unwrap();
        let clang = run(Command::new("clang++-19")
            .arg(format!("--target={target}"))
            .args(["-std=c++17", "-O2", "-S", "-fno-verbose-asm", "-Wno-invalid-offsetof", "-o-"])
            .args(settings_of(&read("ll"), target))
            .arg(format!("{ROOT}/tests/codegen/fixture/twin.cpp")));
        Self {
            target,
            rust: Assembly::parse(&read("s"), target),
            clang: Assembly::parse(&clang, target),
            object: format!("{stem}.o"),
        }
    }
}

/// Returns the path of the assembly, IR and object files, without its extension.
fn compile_fixture(target: &str) -> String {
    fs::create_dir_all(OUTPUT).unwrap();
    let stem = format!("{OUTPUT}/{target}");
    let mut cargo = cargo(target);
    cargo
        .args(["rustc", "--quiet", "--locked", "--release", "-p", "vtable-codegen-fixture"])
        .args(["--target", target, "--", "-Ccodegen-units=1"])
        .arg(format!("--emit=asm={stem}.s,llvm-ir={stem}.ll,obj={stem}.o"));
    if target == "i686-pc-windows-msvc" {
        // clang's only model there. Under rustc's default, a tail call loads the slot separately.
        cargo.arg("-Crelocation-model=static");
    }
    run(&mut cargo);
    stem
}

/// The clang options for the processor and the frame pointers that rustc chose in `ir`.
fn settings_of(ir: &str, target: &str) -> Vec<String> {
    let attribute = |name: &str| {
        let pattern = Regex::new(&format!(r#""{name}"="([^"]+)""#)).unwrap();
        pattern.captures(ir).map(|found| found[1].to_owned())
    };
    let frame_pointers: &[&str] = match attribute("frame-pointer").as_deref() {
        None => &["-fomit-frame-pointer"],
        Some("all") => &["-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer"],
        Some(_) => &["-fno-omit-frame-pointer", "-momit-leaf-frame-pointer"],
    };
    let option = if target.starts_with("aarch64") { "-mcpu" } else { "-march" };
    let processor = format!("{option}={}", attribute("target-cpu").unwrap());
    frame_pointers.iter().map(ToString::to_string).chain([processor]).collect()
}
