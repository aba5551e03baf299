//! Compares the machine code of `fixture/lib.rs` with clang's for `fixture/twin.cpp`, on every
//! target. Nothing is run, so this also checks the targets that have no runner.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod assembly;
mod compile;
mod operands;
mod tables;

use assembly::Word;
use compile::Twins;
use operands::operands;
use std::process::Command;
use tables::{CLASSES, Entry, entry};
use vtable_test_support::run;

const EMPTY_ARGUMENT: &str = "call_empty_argument";

/// How many more instructions than clang's a function is known to take.
fn known_excess(target: &str, function: &str) -> usize {
    match (function, target) {
        // rustc zeroes the register of an empty struct, which clang leaves undefined.
        (EMPTY_ARGUMENT, "aarch64-unknown-linux-gnu" | "aarch64-pc-windows-msvc") => 1,
        // rustc starts a temporary's lifetime between the load of the slot and the call, and LLVM
        // then keeps them as two instructions.
        (EMPTY_ARGUMENT, "i686-pc-windows-msvc")
        | ("call_float_result", "i686-unknown-linux-gnu") => 1,
        _ => 0,
    }
}

/// A function's name, its instructions from rustc, and those from clang.
type Function<'a> = (String, Vec<&'a str>, Vec<&'a str>);

/// The callers, and the function in every method slot.
fn functions(twins: &Twins) -> Vec<Function<'_>> {
    let pair = |name: String, rust: &str, clang: &str| {
        (name, twins.rust.instructions(rust), twins.clang.instructions(clang))
    };
    let callers = twins.clang.find("^_?call_");
    assert!(!callers.is_empty(), "the twin has no callers");
    let mut functions: Vec<_> = (callers.iter())
        .map(|symbol| pair(symbol.trim_start_matches('_').to_owned(), symbol, symbol))
        .collect();
    for class in CLASSES {
        let [rust, clang] = tables::words(twins, class);
        for (index, words) in rust.iter().zip(&clang).enumerate() {
            if let (Entry::Method(name), (Word::Address(rust), Word::Address(clang))) =
                (entry(words.1), words)
            {
                functions.push(pair(format!("{name} in word {index} of {class}"), rust, clang));
            }
        }
    }
    functions
}

/// Fails with a listing of every function whose two versions `agree` rejects.
fn compare_functions(twins: &Twins, agree: impl Fn(&str, &[&str], &[&str]) -> bool) {
    let faults: Vec<_> = (functions(twins).iter())
        .filter(|(name, rust, clang)| !agree(name, rust, clang))
        .map(|(name, rust, clang)| format!("{name}\n  rustc: {rust:?}\n  clang: {clang:?}"))
        .collect();
    assert!(faults.is_empty(), "on {}:\n{}", twins.target, faults.join("\n"));
}

fn no_function_is_longer(twins: &Twins) {
    compare_functions(twins, |name, rust, clang| {
        rust.len() <= clang.len() + known_excess(twins.target, name)
    });
}

fn layouts_match(twins: &Twins) {
    let [rust, clang] =
        [&twins.rust, &twins.clang].map(|code| code.words(&code.symbol("CLASS_LAYOUTS")));
    assert!(!clang.is_empty(), "the twin has no layouts");
    assert_eq!(rust, clang);
}

fn tables_match(twins: &Twins) {
    for class in CLASSES {
        let [rust, clang] =
            tables::words(twins, class).map(|words| words.iter().map(entry).collect::<Vec<_>>());
        assert_eq!(rust, clang, "the tables of {class}");
    }
}

/// Covers slot offsets, adjustments of `this`, and the registers of arguments and results.
fn registers_and_offsets_match(twins: &Twins) {
    compare_functions(twins, |name, rust, clang| {
        let mut rust = operands(rust);
        rust.retain(|operands| name != EMPTY_ARGUMENT || operands != "x1, xzr");
        rust == operands(clang)
    });
}

/// Links the object, RTTI included, into a library. No runtime is at hand, so the symbols that one
/// would supply stay undefined, and must be the only ones besides the tables that `Heir` jumps through.
fn object_links(twins: &Twins) {
    let Twins { target, object, .. } = twins;
    let library = format!("{object}.library");
    if target.contains("apple") {
        let arch = if target.starts_with("aarch64") { "arm64" } else { "x86_64" };
        run(Command::new("ld64.lld-19")
            .args(["-dylib", "-arch", arch, "-platform_version", "macos", "11.0", "11.0"])
            .args(["-undefined", "dynamic_lookup", "-ignore_auto_link", "-o", &library, object]));
    } else {
        run(Command::new("lld-link-19")
            .args(["-dll", "-noentry", "-nodefaultlib", "-opt:noref", "-force:unresolved"])
            .args([&format!("-out:{library}"), object]));
    }
    let undefined = run(Command::new("llvm-nm-19").args(["--undefined-only", "-j", object]));
    let runtime = ["_ZTVN10__cxxabiv1", "??_7type_info@@6B@", "_ZdlPv", "??3@YAXPEAX@Z"];
    let tables = if target.contains("apple") {
        ["__ZTV6Linked", "__ZTV8Imported"]
    } else {
        ["??_7Linked@@6B@", "__imp_??_7Imported@@6B@"]
    };
    let (inherited, others): (Vec<_>, Vec<_>) =
        undefined.lines().partition(|it| tables.contains(it));
    assert_eq!(inherited, tables);
    for symbol in others {
        assert!(runtime.iter().any(|name| symbol.contains(name)), "{symbol} is undefined");
    }
}

/// A module of tests for each target, which compiles the twins once.
macro_rules! targets {
    ($($module:ident: $target:expr => $($extra:ident),*;)*) => {$(
        mod $module {
            static TWINS: std::sync::LazyLock<crate::Twins> =
                std::sync::LazyLock::new(|| crate::Twins::compile($target));
            tests!(no_function_is_longer, layouts_match, tables_match $(, $extra)*);
        }
    )*};
}

macro_rules! tests {
    ($($check:ident),*) => {$(
        #[test]
        fn $check() {
            crate::$check(&TWINS);
        }
    )*};
}

// Where programs can run, the interop tests do the work of the two extra checks.
targets! {
    x86_64_linux: vtable_test_support::HOST => ;
    i686_linux: "i686-unknown-linux-gnu" => ;
    aarch64_linux: "aarch64-unknown-linux-gnu" => ;
    x86_64_mingw: "x86_64-pc-windows-gnu" => ;
    x86_64_msvc: "x86_64-pc-windows-msvc" => ;
    i686_msvc: "i686-pc-windows-msvc" => ;
    aarch64_msvc: "aarch64-pc-windows-msvc" => registers_and_offsets_match, object_links;
    x86_64_apple: "x86_64-apple-darwin" => registers_and_offsets_match, object_links;
    aarch64_apple: "aarch64-apple-darwin" => registers_and_offsets_match, object_links;
}
