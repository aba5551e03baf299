//! Inline bodies that are simple enough to write in Rust, so that they need no shim.

use clang::{Entity, source::SourceRange, token::TokenKind};

/// How far past its declaration a simple body can end, in bytes.
const REACH: u32 = 160;

pub enum Body {
    Empty,
    /// `return` with one literal or name, and perhaps a minus sign.
    Returns(String),
}

/// The body that follows the declaration. It comes from the tokens: the parser skips bodies.
pub fn simple_body(function: Entity<'_>) -> Option<Body> {
    if !function.is_inline_function() {
        return None;
    }
    let end = function.get_range()?.get_end();
    // What follows a macro in the file is not what follows its expansion.
    let name = function.get_location()?;
    if name.get_spelling_location() != name.get_expansion_location() {
        return None;
    }
    let start = end.get_expansion_location();
    let file = start.file?;
    let length = u32::try_from(std::fs::metadata(file.get_path()).ok()?.len()).ok()?;
    let [from, to] = [start.offset, length.min(start.offset + REACH)];
    let range = SourceRange::new(file.get_offset_location(from), file.get_offset_location(to));
    let tokens = range.tokenize().into_iter().filter(|it| it.get_kind() != TokenKind::Comment);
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
