//! Damaged and hostile files get an error or a reading, and never a crash or a long wait.

use std::fs;
use std::path::Path;
use std::process::Command;

use object::{Object, ObjectSection};

use crate::builds::*;
use crate::{inspect, oracle, refusal, run};

/// Limits processor time and memory, so that a runaway fails the test on any machine.
fn confined(file: &Path) -> Command {
    let mut command = Command::new("prlimit");
    command
        .args(["--cpu=20", "--as=1000000000", env!("CARGO_BIN_EXE_cargo-vtable"), "inspect"])
        .arg(file);
    command
}

#[test]
fn what_is_no_binary_is_named() {
    let build = Build::zoo(GCC, "-O1");
    let (file, whole) = (build.path("input"), fs::read(&build.stripped).unwrap());
    let mut other_processor = whole.clone();
    other_processor[18] = object::elf::EM_RISCV.0 as u8;
    let mut object_file = whole.clone();
    object_file[16] = object::elf::ET_REL.0 as u8;
    for (bytes, cause) in [
        (&b""[..], "the file is empty"),
        (b"#!/bin/sh\n", "not an ELF or PE file"),
        (b"!<arch>\n", "a static library"),
        (b"MZ", "damaged file"),
        (&whole[..whole.len() / 2], "damaged file"),
        (&other_processor, "Riscv64"),
        (&object_file, "link it first"),
    ] {
        fs::write(&file, bytes).unwrap();
        let message = refusal(&mut inspect(&file));
        assert!(message.contains(cause) && message.contains("input"), "{message}");
    }
    assert!(refusal(&mut inspect(&build.path("absent"))).contains("No such file"));
    assert!(refusal(&mut inspect(&build.path(""))).contains("not a regular file"));
}

/// A library with hand-made Itanium records. The macro `class` makes one with the listed bases.
fn crafted(records: &str) -> tempfile::NamedTempFile {
    let prelude = r#"
        .macro class label, name, count, bases:vararg
        .section .rodata
        \label\()_name: .asciz "\name"
        .section .data.rel.ro
        \label: .quad _ZTVN10__cxxabiv121__vmi_class_type_infoE + 16, \label\()_name
        .long 0, \count
        .ifnb \bases
        .irp base, \bases
        .quad \base, 2
        .endr
        .endif
        .endm
    "#;
    let code = tempfile::Builder::new().suffix(".s").tempfile().unwrap();
    let library = tempfile::NamedTempFile::new().unwrap();
    fs::write(&code, format!("{prelude}\n{records}\n")).unwrap();
    run(GCC
        .command()
        .args(["-shared", "-nostdlib"])
        .arg(code.path())
        .arg("-o")
        .arg(library.path()));
    library
}

#[test]
fn hostile_itanium_records_are_refused() {
    let chain = |levels: usize, bases: usize| {
        let level = |n: usize| {
            format!("class c{n}, 5C{n:04}, {bases}{}\n", format!(", c{}", n - 1).repeat(bases))
        };
        format!("class c0, 1A, 0\n{}", (1..levels).map(level).collect::<String>())
    };
    let reversed = chain(3000, 1).lines().rev().collect::<Vec<_>>().join("\n");
    for (records, cause) in [
        ("class a, 1A, 1, a", "is its own base"),
        ("class a, 1A, 1, b\nclass b, 1B, 1, a", "is its own base"),
        ("class a, 1A, 0xffffffff", "claims 4294967295 bases"),
        ("class a, 1A, 1, 5", "does not point to a base"),
        ("class a, 1A, 1, a_name", "is not a class's type_info"),
        (&chain(64, 2), "more than 4096 bases"),
        (&chain(3000, 1), "more than 256 levels"),
        (&reversed, "more than 256 levels"),
    ] {
        let message = refusal(&mut confined(crafted(records).path()));
        assert!(message.contains(cause), "{message}");
    }
}

/// MinGW leaves a Rust program's records like this until it starts.
#[test]
fn records_without_a_runtime_are_known_by_their_shape() {
    let library = crafted(
        r#".section .rodata
        1: .asciz "1A"
        2: .asciz "1B"
        3: .asciz "1C"
        4: .asciz "10 items"
        .section .data.rel.ro
        a: .quad 16, 1b
        b: .quad 16, 2b, a
        c: .quad 16, 3b, 2 << 32, b, 2, a, 8 << 8 | 2
        .quad 16, 4b"#,
    );
    let text = run(&mut inspect(library.path()));
    let classes = text.lines().filter(|line| line.starts_with("class"));
    assert_eq!(Vec::from_iter(classes), ["class A", "class B : A", "class C : B, A"]);
    assert!(text.contains("base A at 8"), "{text}");
}

#[test]
fn hostile_names_stay_text() {
    // Each template argument doubles the one before.
    let digit = |n| char::from_digit(n, 36).unwrap().to_ascii_uppercase();
    let bomb: String = (0..34).map(|n| format!("S_IS{0}_S{0}_E", digit(n))).collect();
    let library = crafted(&format!(
        "class a, \"15<script>&\\033[2J\\n*\", 0\nclass b, 1BI1C{bomb}E, 0\nclass c, 1DI{}iE, 0",
        "P".repeat(20_000)
    ));
    for format in ["text", "json", "svg", "rust"] {
        let output = run(confined(library.path()).args(["--format", format]));
        assert!(!output.contains('\x1b') && output.len() < 200_000, "{format}");
        if format == "svg" {
            let picture = roxmltree::Document::parse(&output).unwrap();
            assert!(
                picture
                    .descendants()
                    .any(|it| it.text().is_some_and(|it| it.contains("<script>&")))
            );
        }
    }
}

#[test]
fn hostile_microsoft_records_are_refused() {
    let build = Build::zoo(MSVC, "-O1");
    let (symbols, whole) =
        (oracle::symbols(&build.binary, &[]), fs::read(&build.stripped).unwrap());
    let file = object::File::parse(&*whole).unwrap();
    let position = |symbol: &str| {
        let address = symbols[symbol].0;
        let section = file.sections().filter(|it| it.address() <= address).last().unwrap();
        (section.file_range().unwrap().0 + address - section.address()) as usize
    };
    let (hierarchy, list) = (position("??_R3Secret@@8"), position("??_R2Secret@@8"));
    let (own_entry, base_entry) =
        (position("??_R1A@?0A@EA@Secret@@8"), position("??_R1A@?0A@EN@Drawable@game@@8"));
    let int = |at: usize| u32::from_le_bytes(*whole[at..].first_chunk().unwrap());
    for (at, value, cause) in [
        (hierarchy + 8, u32::MAX, "claims 4294967295 classes"),
        (hierarchy + 12, 0x7fff_0000, "lies outside the file"),
        (list + 4, 0, "entry 1 describes no class"),
        (own_entry + 4, 1 << 30, "more bases than the list has"),
        (base_entry, int(own_entry), "is its own base"),
    ] {
        let mut bytes = whole.clone();
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        fs::write(build.path("damaged"), bytes).unwrap();
        let message = refusal(&mut confined(&build.path("damaged")));
        assert!(message.contains(cause), "{message}");
    }
}

/// `INSPECT_SEED` and `INSPECT_ROUNDS` choose a longer run.
fn fuzz(toolchain: Toolchain, flags: &str) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let build = Build::zoo(toolchain, flags);
    let (whole, damaged) = (fs::read(&build.binary).unwrap(), build.path("damaged"));
    let file = object::File::parse(&*whole).unwrap();
    // Tables, RTTI, relocations and code get most of the damage, and the headers the rest.
    let sections = file.sections().filter_map(|it| Some((it.name().ok()?, it.file_range()?)));
    let mut regions = vec![(0, 1024)];
    for (name, range) in sections.filter(|(_, (_, size))| *size >= 64) {
        let is_ours =
            [".rdata", ".data", ".rodata", ".rel", ".text"].iter().any(|it| name.starts_with(it));
        regions.extend(std::iter::repeat_n(range, if is_ours { 8 } else { 1 }));
    }

    let (first, mut outcomes) = (setting("INSPECT_SEED", 1), [0, 0]);
    for seed in first..first + setting("INSPECT_ROUNDS", 80) {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), whole.clone());
        for _ in 0..1 << random.u8(0..6) {
            let (start, size) = regions[random.usize(..regions.len())];
            let width = [1, 4, 8][random.usize(..3)];
            let mut place = || (start + random.u64(..size - 8)) as usize / width * width;
            let (to, from) = (place(), place());
            let extreme = [0, 1, 16, -1, -8, i64::MIN, i64::MAX, i32::MAX.into(), random.i64(..)];
            match random.u8(..3) {
                0 => bytes.copy_within(from..from + width, to),
                1 => bytes[to] = bytes[to].wrapping_add(4 * random.u8(1..64)),
                _ => bytes[to..to + width]
                    .copy_from_slice(&random.choice(extreme).unwrap().to_le_bytes()[..width]),
            }
        }
        fs::write(&damaged, bytes).unwrap();
        let mut command = confined(&damaged);
        match ["text", "json", "svg", "rust"].get(seed as usize % 5) {
            Some(format) => command.args(["--format", format]),
            None => command.arg("--compare").arg(&build.binary),
        };
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let is_refused = output.status.code() == Some(1) && message.starts_with("error: ");
        assert!(output.status.success() || is_refused, "seed {seed}: {}: {message}", output.status);
        if output.stdout.starts_with(b"<svg") {
            roxmltree::Document::parse(str::from_utf8(&output.stdout).unwrap()).unwrap();
        }
        outcomes[usize::from(is_refused)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 0), "read and refused: {outcomes:?}");
}

#[test]
fn fuzz_elf_x86_64() {
    fuzz(GCC, "-O2");
}

#[test]
fn fuzz_elf_x86_relr() {
    fuzz(GCC_X86, "-O2 -Wl,-z,pack-relative-relocs");
}

#[test]
fn fuzz_elf_arm64_fixed_address() {
    fuzz(GCC_ARM64, "-O2 -fno-pie -no-pie");
}

#[test]
fn fuzz_pe_x86_64() {
    fuzz(MSVC, "-O2");
}

#[test]
fn fuzz_pe_x86() {
    fuzz(MSVC_X86, "-O2");
}
