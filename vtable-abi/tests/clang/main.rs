//! Compares `vtable-abi` with what clang emits for the same classes. No C++ is executed.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `CLANG` | The compiler | `clang++-19` |
//! | `ABI_SEED` | The seed of the first batch; later batches count up from it | 0 |
//! | `ABI_CLASSES` | Random classes per target | 500 |

mod compare;
mod generate;
mod model;
mod oracle;
mod program;
mod shapes;
mod source;

use program::Program;
use std::env;
use vtable_abi::{Abi, Arch, Os, Target};

/// Classes per run of clang.
const BATCH: usize = 250;

fn setting(variable: &str, default: usize) -> usize {
    env::var(variable).map_or(default, |text| {
        text.parse().unwrap_or_else(|error| panic!("{variable}={text}: {error}"))
    })
}

fn check(program: &Program, triple: &str, target: Target, origin: &str) {
    let clang = oracle::Oracle::ask(program, triple, target.pointer_size(), origin);
    let model = model::Model::new(program, target);
    for class in program.ids() {
        if let Err(difference) = compare::class(&model, &clang, class) {
            let (name, source) = (program[class].qualified(), source::excerpt(program, class));
            panic!("{name} differs on {triple} ({origin})\n{difference}\n\n{source}");
        }
    }
}

fn check_random(triple: &str, target: Target) {
    let count = setting("ABI_CLASSES", 500);
    assert!(count > 0, "ABI_CLASSES must be positive");
    for (seed, done) in (setting("ABI_SEED", 0)..).zip((0..count).step_by(BATCH)) {
        let program = generate::program(seed as u64, BATCH.min(count - done));
        check(&program, triple, target, &format!("ABI_SEED={seed}"));
    }
}

macro_rules! targets {
    ($($module:ident: $triple:literal, $abi:ident, $arch:ident, $os:ident;)*) => {$(
        mod $module {
            use super::*;

            const TARGET: Target = Target { abi: Abi::$abi, arch: Arch::$arch, os: Os::$os };

            #[test]
            fn fixed_shapes() {
                check(&shapes::program(), $triple, TARGET, "shapes.txt");
            }

            #[test]
            fn random_hierarchies() {
                check_random($triple, TARGET);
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
