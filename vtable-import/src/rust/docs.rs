//! C++ comments as Rust doc comments. They stay text: no part becomes a doctest, a link or HTML.

use super::INDENT;
use crate::{
    ast::{is_protected, names::declaration, parameters, type_of},
    naming::snake,
};
use clang::{Entity, EvaluationResult, TypeKind};

/// A member's comment, and what its declaration in Rust cannot say.
pub fn member_docs(member: Entity<'_>) -> String {
    let protection =
        is_protected(member).then(|| "Protected in C++: for subclasses only.".to_owned());
    let defaults: Vec<_> = parameters(member).into_iter().filter_map(default_argument).collect();
    let defaults = (!defaults.is_empty())
        .then(|| prose(&format!("Defaults in C++: {}.", defaults.join(", "))));
    docs(INDENT, member, &Vec::from_iter(protection.into_iter().chain(defaults)))
}

/// A constant that it names is not imported, so its number follows.
fn default_argument(parameter: Entity<'_>) -> Option<String> {
    if !parameter.get_children().iter().any(Entity::is_expression) {
        return None;
    }
    let declaration = declaration(parameter);
    let (_, written) = declaration.split_once(" = ")?;
    let is_named = written.contains(|it: char| it.is_alphabetic())
        && !written.starts_with(|it: char| it.is_ascii_digit());
    let kind = type_of(parameter).get_canonical_type().get_kind();
    let number = match parameter
        .evaluate()
        .filter(|_| is_named && !matches!(kind, TypeKind::Bool | TypeKind::Enum))
    {
        Some(EvaluationResult::SignedInteger(number)) => format!(" ({number})"),
        Some(EvaluationResult::UnsignedInteger(number)) => format!(" ({number})"),
        _ => String::new(),
    };
    let name = parameter.get_name().map(|name| format!("{} = ", snake(&name)));
    Some(format!("`{}{written}`{number}", name.unwrap_or_default()))
}

/// The entity's comment and then `notes`, each a paragraph of Markdown.
pub fn docs(indent: &str, entity: Entity<'_>, notes: &[String]) -> String {
    let mut lines = entity.get_comment().map(|comment| markdown(&comment)).unwrap_or_default();
    for note in notes {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(one_line(note));
    }
    let line =
        |line: &String| format!("{indent}///{}{line}\n", if line.is_empty() { "" } else { " " });
    lines.iter().map(line).collect()
}

/// Without the characters that end a line, or that rustc refuses in a comment.
pub fn one_line(text: &str) -> String {
    let is_refused = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace('\t', "    ").replace(is_refused, " ").trim_end().to_owned()
}

/// The lines without the comment's markers and shared indentation.
fn plain_lines(comment: &str) -> Vec<String> {
    let mut is_in_block = false;
    let strip = |line: &str| {
        let (line, mut is_marked) = (one_line(line), true);
        let trimmed = line.trim_start();
        let mut text = if !is_in_block && trimmed.starts_with('/') {
            is_in_block = trimmed.starts_with("/*");
            let text = trimmed[1..].trim_start_matches(if is_in_block { '*' } else { '/' });
            let text = text.strip_prefix('!').unwrap_or(text);
            text.strip_prefix('<').unwrap_or(text)
        } else if trimmed.starts_with('*') {
            trimmed.trim_start_matches('*')
        } else {
            is_marked = false;
            &line
        };
        if is_in_block && line.ends_with("*/") {
            (text, is_in_block) = (text[..text.len() - 1].trim_end_matches('*'), false);
        }
        let is_rule = text.trim().len() > 3 && text.trim().chars().all(|it| "-=*/#_".contains(it));
        (is_marked, if is_rule { "" } else { text.trim_end() }.to_owned())
    };
    let lines: Vec<_> = comment.lines().map(strip).collect();
    let indentation = |marked: bool| {
        let lines =
            lines.iter().filter(|(is_marked, line)| *is_marked == marked && !line.is_empty());
        lines.map(|(_, line)| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0)
    };
    let shared = [indentation(false), indentation(true)];
    let dedent = |(is_marked, line): &(bool, String)| {
        line.get(shared[usize::from(*is_marked)]..).unwrap_or_default().to_owned()
    };
    lines.iter().map(dedent).collect()
}

fn markdown(comment: &str) -> Vec<String> {
    let (mut lines, mut code) = (Vec::new(), None::<Vec<String>>);
    let mut is_fenced = false;
    for line in plain_lines(comment) {
        let is_fence = is_fence(line.trim());
        let follows_gap = lines.last().is_none_or(String::is_empty);
        let is_indented = line.starts_with("   ") && (code.is_some() || follows_gap);
        if is_fence || !(is_fenced || is_indented) {
            lines.extend(code.take().map(text_block).unwrap_or_default());
        }
        if is_fence {
            is_fenced = !is_fenced;
        } else if is_fenced || is_indented {
            code.get_or_insert_default().push(line);
        } else if !line.is_empty() || !lines.last().is_none_or(String::is_empty) {
            lines.push(prose(&line));
        }
    }
    lines.extend(code.map(text_block).unwrap_or_default());
    lines.pop_if(|last| last.is_empty());
    lines
}

fn is_fence(line: &str) -> bool {
    let command = line.strip_prefix(['@', '\\']).and_then(|rest| rest.split('{').next());
    matches!(command, Some("code" | "endcode" | "verbatim" | "endverbatim"))
        || ["```", "~~~"].iter().any(|fence| line.starts_with(fence) && !line.contains(' '))
}

/// The fence is longer than any that the code holds.
fn text_block(code: Vec<String>) -> Vec<String> {
    let runs = code.iter().flat_map(|line| line.split(|letter| letter != '`'));
    let fence = "`".repeat(runs.map(str::len).fold(2, usize::max) + 1);
    [vec![format!("{fence}text")], code, vec![fence]].concat()
}

/// Single spaces rule out indented code, and backslashes the other constructs.
fn prose(line: &str) -> String {
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
    let has_spans = !line.contains("``") && line.matches('`').count().is_multiple_of(2);
    let (mut escaped, mut is_in_span) = (String::new(), false);
    for (at, letter) in line.char_indices() {
        if letter == '`' && has_spans {
            is_in_span = !is_in_span;
        } else if !is_in_span && ("\\`~<[]".contains(letter) || (at == 0 && "#>".contains(letter)))
        {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
