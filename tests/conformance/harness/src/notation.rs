//! Families as text, with one class on each line. `regressions.txt` has the legend.

use crate::family::{Base, Class, Dispatch, Family, Field, Key, Kind, Method, SIGNATURES, VALUES};
use std::{fmt, str::FromStr};

const KINDS: [(Kind, &str); 3] = [(Kind::Rust, "rust"), (Kind::Cpp, "cpp"), (Kind::Pod, "pod")];
const DISPATCHES: [(Dispatch, &str); 3] =
    [(Dispatch::Static, "plain"), (Dispatch::Virtual, "virt"), (Dispatch::Pure, "pure")];

fn word_for<T: PartialEq>(words: &[(T, &'static str)], value: &T) -> &'static str {
    words.iter().find(|(known, _)| known == value).expect("every variant has a word").1
}

fn meaning<T: Copy>(words: &[(T, &str)], word: &str) -> Option<T> {
    words.iter().find(|(_, known)| *known == word).map(|&(value, _)| value)
}

/// The Rust name.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Destructor => write!(out, "drop"),
            Self::Named(name, signature) => write!(out, "{name}{signature}"),
        }
    }
}

/// The type's name in both languages.
impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(name) => write!(out, "{name}"),
            Self::Object(class) => write!(out, "C{class}"),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (id, class) in self.classes.iter().enumerate() {
            write!(out, "C{id} {}", word_for(&KINDS, &class.kind))?;
            if class.is_struct {
                write!(out, " struct")?;
            }
            class.align.iter().try_for_each(|align| write!(out, " align:{align}"))?;
            for base in &class.bases {
                write!(out, " {}:C{}", if base.is_virtual { "vbase" } else { "base" }, base.class)?;
            }
            class.fields.iter().try_for_each(|field| write!(out, " field:{field}"))?;
            for method in &class.methods {
                write!(out, " {}:{}", word_for(&DISPATCHES, &method.dispatch), method.key)?;
                method.pointee.iter().try_for_each(|class| write!(out, " returns:C{class}"))?;
                method.calls_base.iter().try_for_each(|base| write!(out, " calls:{base}"))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn key(text: &str) -> Option<Key> {
    if text == "drop" {
        return Some(Key::Destructor);
    }
    let name = text.chars().next().filter(char::is_ascii_lowercase)?;
    Some(Key::Named(name, text[1..].parse().ok().filter(|&index| index < SIGNATURES.len())?))
}

fn read_word(class: &mut Class, word: &str) -> Option<()> {
    let (name, value) = word.split_once(':').unwrap_or((word, ""));
    let id = || value.strip_prefix('C')?.parse().ok();
    match name {
        "struct" => class.is_struct = true,
        "align" => class.align = Some(value.parse().ok()?),
        "base" | "vbase" => class.bases.push(Base { class: id()?, is_virtual: name == "vbase" }),
        "field" => class.fields.push(match VALUES.into_iter().find(|known| *known == value) {
            Some(name) => Field::Value(name),
            None => Field::Object(id()?),
        }),
        "returns" => class.methods.last_mut()?.pointee = Some(id()?),
        "calls" => class.methods.last_mut()?.calls_base = Some(value.parse().ok()?),
        _ if value.is_empty() => class.kind = meaning(&KINDS, name)?,
        _ => class.methods.push(Method {
            key: key(value)?,
            dispatch: meaning(&DISPATCHES, name)?,
            pointee: None,
            calls_base: None,
        }),
    }
    Some(())
}

impl FromStr for Family {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut family = Self::default();
        for line in text.lines().map(str::trim) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (id, mut class) = (family.classes.len(), Class::default());
            let mut words = line.split_whitespace();
            if words.next() != Some(&format!("C{id}")) {
                return Err(format!("`{line}` should start with C{id}"));
            }
            for word in words {
                read_word(&mut class, word).ok_or(format!("cannot read `{word}` in `{line}`"))?;
            }
            family.classes.push(class);
            if !family.is_valid_class(id) {
                return Err(format!("`{line}` is not a valid class"));
            }
        }
        Ok(family)
    }
}
