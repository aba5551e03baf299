//! One function of a `#[methods]` block, as text.

use super::{INDENT, attribute, list, safety::Hazard};
use std::collections::BTreeSet;

/// Where a function's body comes from.
pub enum Source {
    /// A pure method has none, and any other is found through the class's C++ table.
    Table,
    Library(String),
    Shim(String),
    Rust(String),
}

/// A function to write.
pub struct Function {
    pub docs: String,
    pub attribute: (&'static str, Vec<String>),
    pub is_public: bool,
    /// It is `unsafe` if it has any.
    pub hazards: BTreeSet<Hazard>,
    pub name: String,
    pub parameters: Vec<String>,
    pub result: String,
    pub source: Source,
}

impl Function {
    pub fn render(self) -> String {
        let Self { docs: mut text, attribute: (mark, options), name, result, .. } = self;
        let mut duties = self.hazards.iter().filter_map(|hazard| hazard.duty()).peekable();
        if duties.peek().is_some() {
            text.extend((!text.is_empty()).then(|| format!("{INDENT}///\n")));
            text += &format!("{INDENT}/// # Safety\n");
            text.extend(duties.map(|duty| format!("{INDENT}/// {duty}\n")));
        }
        if mark != "method" || !options.is_empty() {
            text += &attribute(INDENT, mark, &options);
        }
        let end = match self.source {
            Source::Table => ";".into(),
            Source::Library(symbol) => {
                text += &format!("{INDENT}#[link_name = {symbol:?}]\n");
                ";".into()
            }
            Source::Shim(symbol) => {
                text += &format!("{INDENT}#[link_name = {symbol:?}] // shim\n");
                ";".into()
            }
            Source::Rust(body) if body.is_empty() => " {}".into(),
            Source::Rust(body) => format!(" {{\n{INDENT}{INDENT}{body}\n{INDENT}}}"),
        };
        let public = if self.is_public { "pub " } else { "" };
        let unsafety = if self.hazards.is_empty() { "" } else { "unsafe " };
        let head = format!("{public}{unsafety}fn {name}");
        text + list(INDENT, &head, &self.parameters, &result).trim_end() + &end + "\n"
    }
}
