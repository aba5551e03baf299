//! Reads the descriptions that the macros write; `vtable-macros` documents their form.

use anyhow::{Context, Result, anyhow, ensure};
use vtable_abi::names::{Keyword, Name};

const NUMBER: char = '\u{1}';
const LINE_BREAK: char = '\u{2}';

/// A class or a `CppType`.
pub struct Description {
    pub name: Name,
    pub head: Line,
    /// Its bases, fields, methods or variants.
    pub members: Vec<Line>,
}

pub struct Line {
    pub kind: String,
    properties: Vec<(String, String)>,
}

impl Line {
    fn parse(text: &str) -> Self {
        let mut columns = text.split('\t');
        let kind = columns.next().unwrap_or_default().into();
        let pairs = columns.filter_map(|column| column.split_once('='));
        Self { kind, properties: pairs.map(|(key, value)| (key.into(), value.into())).collect() }
    }

    pub fn all<'a>(&'a self, key: &'static str) -> impl Iterator<Item = &'a str> {
        self.properties.iter().filter(move |it| it.0 == key).map(|it| &*it.1)
    }

    pub fn has(&self, key: &'static str) -> bool {
        self.all(key).next().is_some()
    }

    /// Empty if it is absent.
    pub fn text(&self, key: &'static str) -> &str {
        self.all(key).next().unwrap_or_default()
    }

    /// 0 if it is absent.
    pub fn number(&self, key: &'static str) -> u64 {
        self.text(key).parse().unwrap_or_default()
    }

    pub fn doc(&self) -> impl Iterator<Item = &str> {
        self.text("doc").split_terminator(LINE_BREAK)
    }
}

impl Description {
    pub fn members<'a>(&'a self, kind: &'static str) -> impl Iterator<Item = &'a Line> {
        self.members.iter().filter(move |line| line.kind == kind)
    }

    /// Whether it is a class rather than a `CppType`.
    pub fn is_class(&self) -> bool {
        self.head.has("object")
    }

    fn parse(text: &str) -> Result<Self> {
        let mut lines = text.split('\n').map(Line::parse);
        let head = lines.next().context("a description is empty")?;
        let version = head.text("tool");
        ensure!(
            version == env!("CARGO_PKG_VERSION"),
            "the crate uses vtable-rt {version}; install that version of cargo-vtable"
        );
        let keyword = Keyword::ALL.into_iter().find(|keyword| keyword.spelling() == head.kind);
        let name = Name::parse(head.text("name")).map_err(|problem| anyhow!(problem))?;
        let name = Name { keyword: keyword.context("a description has no keyword")?, ..name };
        Ok(Self { name, head, members: lines.collect() })
    }
}

/// The descriptions in a section, by id.
pub fn read_section(section: &[u8]) -> Result<Vec<(u64, Description)>> {
    const DAMAGED: &str = "a description is cut short";
    let (mut words, _) = section.as_chunks::<8>();
    let mut found = Vec::new();
    while let [count, length, rest @ ..] = words {
        let [count, length] = [count, length].map(|word| u64::from_le_bytes(*word) as usize);
        if length == 0 {
            // A linker's padding.
            words = &words[1..];
            continue;
        }
        let (numbers, rest) = rest.split_at_checked(count).context(DAMAGED)?;
        let (template, rest) = rest.split_at_checked(length.div_ceil(8)).context(DAMAGED)?;
        let mut numbers = numbers.iter().map(|word| u64::from_le_bytes(*word).to_string());
        let pieces = str::from_utf8(&template.as_flattened()[..length])?.split(NUMBER);
        let text: String =
            pieces.flat_map(|it| [it.into(), numbers.next().unwrap_or_default()]).collect();
        let description = Description::parse(&text)?;
        found.push((description.head.number("id"), description));
        words = rest;
    }
    Ok(found)
}
