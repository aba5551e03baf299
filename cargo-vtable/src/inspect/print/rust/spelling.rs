//! Demangled names and types as Rust can write them.

use std::collections::HashSet;

use heck::ToUpperCamelCase;

use crate::inspect::names::last_outside_brackets;

/// The names that a class or the prelude already has.
const RESERVED: &str = "drop dynamic_cast new operator_delete operator_new upcast \
    ByValue Cast Class CppType Ctor Owned";

/// The parameters after `&self`, unless one is passed by value and of a type that needs a header.
pub fn parameters(signature: &str) -> Option<String> {
    let mut rest = signature.strip_prefix('(')?.rsplit_once(')')?.0;
    let mut types = Vec::new();
    while !rest.is_empty() {
        let comma = last_outside_brackets(rest, ",");
        types.push(rust_type(rest[comma.map_or(0, |at| at + 1)..].trim())?);
        rest = &rest[..comma.unwrap_or(0)];
    }
    Some(types.iter().rev().enumerate().map(|(index, it)| format!(", arg{index}: {it}")).collect())
}

fn rust_type(cpp: &str) -> Option<&'static str> {
    Some(match cpp {
        "bool" => "bool",
        "char" => "core::ffi::c_char",
        "signed char" => "i8",
        "unsigned char" => "u8",
        "short" => "i16",
        "unsigned short" => "u16",
        "int" => "i32",
        "unsigned int" => "u32",
        "long" => "core::ffi::c_long",
        "unsigned long" => "core::ffi::c_ulong",
        "long long" | "int64_t" => "i64",
        "unsigned long long" | "uint64_t" => "u64",
        "float" => "f32",
        "double" => "f64",
        "char const*" => "*const core::ffi::c_char",
        _ if cpp.ends_with("::*") => return None,
        _ if cpp.ends_with("const*") || cpp.ends_with("const&") => "*const core::ffi::c_void",
        _ if cpp.ends_with(['*', '&']) => "*mut core::ffi::c_void",
        _ => return None,
    })
}

/// The class's own name if Rust allows it, and else the words in it.
pub fn type_name(qualified: &str) -> String {
    let name = &qualified[last_outside_brackets(qualified, "::").map_or(0, |at| at + 2)..];
    let is_camel_case = name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric());
    let name = if is_camel_case { name.into() } else { identifier(name).to_upper_camel_case() };
    if name.is_empty() { "Unnamed".into() } else { name }
}

/// Keeps what an identifier can hold.
pub fn identifier(text: &str) -> String {
    let text = text.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    text.chars().take(64).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect()
}

pub fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let is_reserved =
        vtable_import::is_keyword(&name) || RESERVED.split(' ').any(|word| word == name);
    let mut candidate = if is_reserved { format!("{name}_") } else { name.clone() };
    let mut number = 1;
    while !taken.insert(candidate.clone()) {
        number += 1;
        candidate = format!("{name}{number}");
    }
    candidate
}
