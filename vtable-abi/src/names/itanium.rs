//! Itanium C++ ABI, section 5.1.

use super::{Name, Special, TableSymbol};
use crate::{Abi, tables::Tables};
use alloc::{format, string::String, vec::Vec};

/// The components of the name, and whether they need `N…E` around them to be a type.
fn components(name: &Name) -> (String, bool) {
    let unnamed = name.private.map(|tag| format!("_GLOBAL__N_{tag:016x}"));
    let path: Vec<&String> = unnamed.iter().chain(&name.path).collect();
    let (prefix, path) = match &path[..] {
        [first, rest @ ..] if *first == "std" && !rest.is_empty() => ("St", rest),
        path => ("", path),
    };
    let parts: String = path.iter().map(|part| format!("{}{part}", part.len())).collect();
    (format!("{prefix}{parts}"), path.len() > 1)
}

pub(super) fn type_name(name: &Name) -> String {
    match components(name) {
        (nested, true) => format!("N{nested}E"),
        (plain, false) => plain,
    }
}

pub(super) fn symbol(name: &Name, member: Special) -> String {
    let code = match member {
        Special::DefaultConstructor => "C2",
        Special::Destructor { .. } => "D2",
    };
    format!("_ZN{}{code}Ev", components(name).0)
}

/// All tables lie back to back in one symbol.
pub(super) fn table_symbols(name: &Name, tables: &Tables) -> Vec<TableSymbol> {
    let symbol = format!("_ZTV{}", type_name(name));
    let locate = |address_point| TableSymbol { symbol: symbol.clone(), address_point };
    tables.address_points(Abi::Itanium).0.into_iter().map(locate).collect()
}
