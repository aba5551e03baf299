//! Names that a C++ type could hide.
//!
//! A C++ type may be called `Cell` or `Option`, and may turn up after the code that meant Rust's.
//! So that code holds marks, which are resolved when a module is complete.

use std::collections::{BTreeMap, BTreeSet};

const FOREIGN: char = '\u{1}';
const VARIABLE: char = '\u{2}';
const END: char = '\u{3}';

/// Names an item of `core` or `vtable_rt` by its full path.
pub fn foreign(path: &str) -> String {
    format!("{FOREIGN}{path}{END}")
}

/// Names a parameter.
pub fn variable(name: &str) -> String {
    format!("{VARIABLE}{name}{END}")
}

/// The length that the text has once its marks are resolved, if no name is hidden.
pub fn width(text: &str) -> usize {
    resolve(text, &BTreeSet::new()).0.len()
}

/// Replaces the marks in the text of a module that defines `names`, and says what it must import.
pub fn resolve(
    text: &str,
    names: &BTreeSet<String>,
) -> (String, BTreeMap<String, BTreeSet<String>>) {
    let (mut resolved, mut imports) = (String::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for piece in text.split(END) {
        if let Some((before, name)) = piece.split_once(VARIABLE) {
            resolved.extend([before, name, if names.contains(name) { "_" } else { "" }]);
        } else if let Some((before, path)) = piece.split_once(FOREIGN) {
            let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
            if names.contains(name) {
                resolved.extend([before, "::", path]);
                continue;
            }
            resolved.extend([before, name]);
            if module != "core::prelude::v1" {
                imports.entry(module.to_owned()).or_default().insert(name.to_owned());
            }
        } else {
            resolved += piece;
        }
    }
    (resolved, imports)
}
