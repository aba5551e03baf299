//! No input makes a macro panic.

use crate::rustc::errors;
use fastrand::Rng;
use regex_lite::Regex;
use std::fmt::Write;

const MUTANTS: usize = 400;
/// Each `// ---` starts a group of classes that depends on no other.
const VALID: &str = include_str!("valid.rs");
const KEYWORDS: [&str; 8] = ["const", "fn", "impl", "pub", "self", "struct", "unsafe", "where"];
const EXTRA_TOKENS: [&str; 30] = [
    "()",
    "{}",
    "[]",
    "<>",
    "...",
    "!",
    "_",
    "'static",
    "r#fn",
    "é",
    "\"\"",
    "\"a\\tb\"",
    "\"::\"",
    "99999999999999999999999",
    "mut",
    "async",
    "dyn",
    "where",
    "drop",
    "virtual",
    "export",
    "resolve()",
    "ByValue",
    "#[at(0)]",
    "#[base(virtual)]",
    "#[base]",
    "#[virt]",
    "#[overrides]",
    "#[cfg()]",
    "#[cfg_attr()]",
];

fn tokens(source: &str) -> Vec<&str> {
    let token = Regex::new(r#"//.*|"[^"]*"|'?\w+|::|->|\S"#).unwrap();
    let all = token.find_iter(source).map(|found| found.as_str());
    all.filter(|token| !token.starts_with("//")).collect()
}

/// Leaves the brackets alone, since rustc gives up on a file in which they do not match.
fn mutate(mut tokens: Vec<&str>, random: &mut Rng) -> String {
    let is_free = |token: &str| !["(", ")", "[", "]", "{", "}", "/"].contains(&token);
    let free: Vec<_> = (0..tokens.len()).filter(|&at| is_free(tokens[at])).collect();
    let is_name =
        |token: &str| token.starts_with(char::is_alphabetic) && !KEYWORDS.contains(&token);
    let names: Vec<_> = free.iter().copied().filter(|&at| is_name(tokens[at])).collect();
    for _ in 0..random.usize(1..=2) {
        let [at, other] = [(); 2].map(|()| free[random.usize(..free.len())]);
        let [name, other_name] = [(); 2].map(|()| names[random.usize(..names.len())]);
        match random.u8(..8) {
            0 => tokens[at] = "",
            1 => tokens.swap(at, other),
            2 => tokens[at] = EXTRA_TOKENS[random.usize(..EXTRA_TOKENS.len())],
            // These stay Rust syntax, so they get past the parsers.
            _ => tokens[name] = tokens[other_name],
        }
    }
    tokens.join(" ")
}

/// What rustc says about the mutants. Fails if a macro panics on one.
fn diagnostics(mutants: &[String]) -> String {
    // Inside a macro call, most syntax errors end only their own mutant.
    let mut source =
        "macro_rules! isolate { ($($all:tt)*) => { use vtable_rt::prelude::*; $($all)* } }"
            .to_owned();
    for (index, mutant) in mutants.iter().enumerate() {
        writeln!(source, "mod mutant{index} {{ isolate! {{ {mutant} }} }}").unwrap();
    }
    // rustc reports this only once it has expanded everything.
    source.push_str("end_of_expansion!();");

    let text = errors(&source);
    let panic = Regex::new(r":(\d+):\d+: error: .*(macro|attribute|derive) panicked.*").unwrap();
    if let Some(found) = panic.captures(&text) {
        panic!("{}\n{}", &found[0], mutants[found[1].parse::<usize>().unwrap() - 1]);
    }
    if text.contains("cannot find macro `end_of_expansion`") || mutants.len() == 1 {
        return text;
    }
    // Some syntax errors stop rustc altogether, and would hide the other mutants.
    mutants.chunks(mutants.len().div_ceil(4)).map(diagnostics).collect()
}

#[test]
fn no_mutant_of_a_valid_class_makes_a_macro_panic() {
    let groups: Vec<_> = VALID.split("// ---").skip(1).map(tokens).collect();
    let mut random = Rng::with_seed(1);
    let originals = groups.iter().cycle().take(MUTANTS);
    let mutants: Vec<_> = originals.map(|group| mutate(group.clone(), &mut random)).collect();
    let text = diagnostics(&mutants);
    for stage in
        ["has no option", "overrides nothing", "no direct base or field", "not a complete class"]
    {
        assert!(text.contains(stage), "no mutant got as far as \"{stage}\"");
    }
}
