//! The Rust spelling of C++ names.

pub mod methods;
mod types;

use heck::ToSnakeCase;
use std::collections::BTreeSet;
pub use types::{class_name, type_words};

/// Whether Rust refuses a word as a name.
pub fn is_keyword(word: &str) -> bool {
    // syn allows what only edition 2024 reserves.
    word == "gen" || syn::parse_str::<syn::Ident>(word).is_err()
}

/// The name with whatever change Rust needs to accept it.
pub fn identifier(name: String) -> String {
    let is_allowed = |letter: char| letter == '_' || letter.is_alphanumeric();
    let name = name.replace(|letter| !is_allowed(letter), "_");
    match name.chars().next() {
        None => "unnamed".into(),
        Some(first) if first.is_numeric() => format!("_{name}"),
        _ if is_keyword(&name) => name + "_",
        _ => name,
    }
}

/// The identifier of a field, a parameter or a function.
pub fn snake(name: &str) -> String {
    identifier(name.to_snake_case())
}

/// `name`, or else the first of `name_2`, `name_3`, … that is free.
pub fn unique(taken: &mut BTreeSet<String>, name: String) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates = [name.clone()].into_iter().chain(numbered);
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

/// FNV-1a. It ends up in names, which must not change with the compiler.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
