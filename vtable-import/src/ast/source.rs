//! What the parser skips and only the source text has: inline bodies, and comments.

use clang::{
    Entity,
    source::SourceRange,
    token::{Token, TokenKind},
};

/// How far past its declaration this reads, in bytes.
const REACH: u32 = 160;

pub enum Body {
    Empty,
    /// `return` with one literal or name, and perhaps a minus sign.
    Returns(String),
}

/// The tokens after a declaration.
fn following(declaration: Entity<'_>) -> Option<Vec<Token<'_>>> {
    let end = declaration.get_range()?.get_end();
    // What follows a macro in the file is not what follows its expansion.
    let name = declaration.get_location()?;
    if name.get_spelling_location() != name.get_expansion_location() {
        return None;
    }
    let start = end.get_expansion_location();
    let file = start.file?;
    let length = u32::try_from(std::fs::metadata(file.get_path()).ok()?.len()).ok()?;
    let [from, to] = [start.offset, length.min(start.offset + REACH)];
    let range = SourceRange::new(file.get_offset_location(from), file.get_offset_location(to));
    Some(range.tokenize())
}

/// The name in `int /*count*/`, which is how a header marks a parameter as unused.
pub fn commented_name(parameter: Entity<'_>) -> Option<String> {
    let comment = following(parameter)?.first()?.get_spelling();
    let name = comment.strip_prefix("/*")?.strip_suffix("*/")?.trim();
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    (is_word && name.starts_with(char::is_alphabetic)).then(|| name.into())
}

pub fn does_nothing(function: Entity<'_>) -> bool {
    function.is_defaulted() || matches!(simple_body(function), Some(Body::Empty))
}

/// The inline body, if it is simple enough to write in Rust, so that it needs no shim.
pub fn simple_body(function: Entity<'_>) -> Option<Body> {
    if !function.is_inline_function() {
        return None;
    }
    let tokens = following(function)?.into_iter().filter(|it| it.get_kind() != TokenKind::Comment);
    let mut words = tokens.map(|token| token.get_spelling());
    let is_specifier =
        |word: &String| ["override", "final", "noexcept", "const"].contains(&&**word);
    words.find(|word| !is_specifier(word)).filter(|word| word == "{")?;
    let mut statements = Vec::new();
    loop {
        match words.next()? {
            word if word == "}" => break,
            word => statements.push(word),
        }
    }
    let statements: Vec<_> = statements.iter().map(String::as_str).collect();
    let mut rest = &statements[..];
    while let ["(", "void", ")", _, ";", more @ ..] | [";", more @ ..] = rest {
        rest = more;
    }
    match rest {
        [] | ["return", ";"] => Some(Body::Empty),
        ["return", value, ";"] => Some(Body::Returns((*value).into())),
        ["return", "-", value, ";"] => Some(Body::Returns(format!("-{value}"))),
        _ => None,
    }
}
