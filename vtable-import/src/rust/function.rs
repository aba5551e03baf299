//! One function of a `#[methods]` block, as text.

use super::{INDENT, attribute, list};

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
    pub is_unsafe: bool,
    pub name: String,
    pub parameters: Vec<String>,
    pub result: String,
    pub source: Source,
}

impl Function {
    pub fn render(self) -> String {
        let Self { docs: mut text, attribute: (mark, options), name, result, .. } = self;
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
        let (public, unsafety) =
            (if self.is_public { "pub " } else { "" }, if self.is_unsafe { "unsafe " } else { "" });
        let head = format!("{public}{unsafety}fn {name}");
        text + list(INDENT, &head, &self.parameters, &result).trim_end() + &end + "\n"
    }
}
