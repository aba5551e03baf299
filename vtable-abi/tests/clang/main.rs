//! Compares `vtable-abi` with what clang and g++ emit for the same classes. No C++ is executed.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `CLANG` | The compiler | `clang++-19` |
//! | `ABI_SEED` | The seed of the first batch; later batches count up from it | 0 |
//! | `ABI_CLASSES` | Random classes per target | 500 |
//!
//! With `--nocapture`, each test prints what it has compared and what it has set aside.

mod compare;
mod disputes;
mod examine;
mod gcc;
mod generate;
mod model;
mod oracle;
mod program;
mod semantics;
mod shapes;
mod shrink;
mod slots;
mod source;

use examine::{Counts, Failure};
use program::Program;
use std::env;
use vtable_abi::{Abi, Arch, Os, Target};

/// Classes per run of the compiler.
const BATCH: usize = 250;

fn setting(variable: &str, default: usize) -> usize {
    env::var(variable).map_or(default, |text| {
        text.parse().unwrap_or_else(|error| panic!("{variable}={text}: {error}"))
    })
}

/// Programs, each with what to call it.
fn random_programs() -> impl Iterator<Item = (Program, String)> {
    let count = setting("ABI_CLASSES", 500);
    assert!(count > 0, "ABI_CLASSES must be positive");
    (setting("ABI_SEED", 0)..).zip((0..count).step_by(BATCH)).map(move |(seed, done)| {
        (generate::program(seed as u64, BATCH.min(count - done)), format!("ABI_SEED={seed}"))
    })
}

fn check(
    programs: impl IntoIterator<Item = (Program, String)>,
    compiler: &str,
    examine: impl Fn(&Program, &mut Counts) -> Result<(), Failure>,
) {
    let mut counts = Counts::default();
    for (program, origin) in programs {
        match examine(&program, &mut counts) {
            Ok(()) => {}
            Err(Failure::IllFormed(errors)) => panic!("{compiler} refuses {origin}:\n{errors}"),
            Err(Failure::Differs(class, difference)) => {
                eprintln!("{} differs on {compiler} ({origin})", program[class].qualified());
                let examine = |program: &Program| examine(program, &mut Counts::default());
                let (small, difference) =
                    shrink::shrink(program.excerpt(class), difference, examine);
                panic!("the last class here differs: {difference}\n\n{}", source::listing(&small));
            }
        }
    }
    println!("{compiler}: {counts:#?}");
    counts.assert_most_were_compared();
}

macro_rules! targets {
    ($($module:ident: $triple:literal, $abi:ident, $arch:ident, $os:ident;)*) => {$(
        mod $module {
            use super::*;

            const TARGET: Target = Target { abi: Abi::$abi, arch: Arch::$arch, os: Os::$os };

            fn examine(program: &Program, counts: &mut Counts) -> Result<(), Failure> {
                examine::program(program, $triple, TARGET, counts)
            }

            #[test]
            fn fixed_shapes() {
                check([(shapes::program(), "shapes.txt".into())], $triple, examine);
            }

            #[test]
            fn random_hierarchies() {
                check(random_programs(), $triple, examine);
            }
        }
    )*};
}

targets! {
    x86_64_linux: "x86_64-linux-gnu", Itanium, X86_64, Linux;
    i686_linux: "i686-linux-gnu", Itanium, X86, Linux;
    aarch64_linux: "aarch64-linux-gnu", Itanium, Aarch64, Linux;
    x86_64_mingw: "x86_64-w64-windows-gnu", Itanium, X86_64, Windows;
    x86_64_msvc: "x86_64-pc-windows-msvc", Microsoft, X86_64, Windows;
    i686_msvc: "i686-pc-windows-msvc", Microsoft, X86, Windows;
    aarch64_msvc: "aarch64-pc-windows-msvc", Microsoft, Aarch64, Windows;
    x86_64_macos: "x86_64-apple-macos", Itanium, X86_64, Apple;
    aarch64_macos: "arm64-apple-macos", Itanium, Aarch64, Apple;
}
