//! Finds each class's tables, and says in the same terms what both compilers put in them.

use crate::{
    assembly::{Assembly, Word},
    compile::Twins,
};
use regex_lite::Regex;

pub const CLASSES: [&str; 7] =
    ["Source", "Sink", "Widget", "Sealed", "Plugin", "Shared", "Covariant"];

#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    /// Offset-to-top, or a vbase or vcall offset.
    Offset(i64),
    Rtti,
    CompleteDestructor,
    DeletingDestructor,
    ScalarDeletingDestructor,
    /// `Class::method`, with Rust's name for an overload.
    Method(String),
}

/// The words of the class's tables, back to back: Rust's, and then clang's.
pub fn words(twins: &Twins, class: &str) -> [Vec<Word>; 2] {
    let read = |assembly: &Assembly, pattern: String| {
        let symbols = assembly.find(&pattern);
        assert!(!symbols.is_empty(), "no symbol matches {pattern}");
        symbols.iter().flat_map(|symbol| assembly.words(symbol)).collect()
    };
    [
        read(&twins.rust, format!(r"^_+(ZN|R).*\d{}.*__TABLES", class.to_lowercase())),
        read(&twins.clang, format!(r"^_+ZTV\d+{class}$|^\?\?_7{class}@")),
    ]
}

/// How each symbol is recognised: by rustc's name for it, by Itanium's or by Microsoft's.
const SPECIAL: [(&str, Entry); 4] = [
    (r"__vtable_rtti_|_ZTI|^\?\?_R4", Entry::Rtti),
    (r"complete_destructor|D[12]Ev$", Entry::CompleteDestructor),
    (r"\ddeleting_destructor|D0Ev$", Entry::DeletingDestructor),
    (r"scalar_deleting_destructor|^\?\?_[GE]", Entry::ScalarDeletingDestructor),
];

const METHODS: [&str; 3] = [
    r"\d(?<class>[A-Z][a-z]+)\d+__(?:direct|entry(?:out|base)?)_(?<method>[a-z_]+)",
    r"^_+Z(?:T[chvn\d_]+)?N\d+(?<class>[A-Za-z]+)\d+(?<method>[a-z]+)E",
    r"^\?(?<method>[a-z]+)@(?<class>[A-Za-z]+)@",
];

pub fn entry(word: &Word) -> Entry {
    let symbol = match word {
        Word::Number(number) => return Entry::Offset(*number),
        Word::Address(symbol) => symbol,
    };
    let search = |pattern: &str| Regex::new(pattern).unwrap().captures(symbol);
    if let Some((_, entry)) = SPECIAL.into_iter().find(|(pattern, _)| search(pattern).is_some()) {
        return entry;
    }
    let found = METHODS.into_iter().find_map(search);
    let found = found.unwrap_or_else(|| panic!("a table holds the unknown symbol {symbol}"));
    let method = match &found["method"] {
        "put" if search(r"Ei$|XH@Z$").is_some() => "put_int",
        "put" => "put_pointer",
        method => method,
    };
    Entry::Method(format!("{}::{method}", &found["class"]))
}
