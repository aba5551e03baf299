//! Turns mangled names into text that is safe to print.

use std::fmt;

use cpp_demangle::DemangleOptions;
use msvc_demangler::DemangleFlags;

use super::model::{Abi, Function, Member};

/// Back-references can make a name exponentially long. Such a name stays mangled.
const LONGEST: usize = 1 << 14;

/// Replaces what could steer a terminal, end a comment or reorder the text around it.
pub fn printable(text: &str) -> String {
    let is_plain = |letter: char| matches!(letter, ' '..='~') || letter.is_alphanumeric();
    text.chars().map(|letter| if is_plain(letter) { letter } else { '\u{fffd}' }).collect()
}

/// The C++ name of the class that RTTI calls `type_name`.
pub fn class(abi: Abi, type_name: &str) -> Option<String> {
    let name = match abi {
        Abi::Itanium => itanium(&format!("_ZTS{}", type_name.trim_start_matches('*')))?
            .strip_prefix("typeinfo name for ")?
            .to_owned(),
        Abi::Microsoft => microsoft_class(type_name, DemangleFlags::NO_CLASS_TYPE)?,
    };
    Some(printable(&name))
}

/// A Microsoft class's name with `struct`, `class` or `enum` before its template arguments.
pub fn with_keywords(type_name: &str) -> Option<String> {
    microsoft_class(type_name, DemangleFlags::empty()).map(|name| printable(&name))
}

/// The demangler takes only symbols, so this asks for that of the class's table.
fn microsoft_class(type_name: &str, flags: DemangleFlags) -> Option<String> {
    let table = microsoft(&format!("??_7{}6B@", type_name.get(4..)?), flags)?;
    Some(table.trim_start_matches("const ").strip_suffix("::`vftable'")?.into())
}

pub fn function(symbol: &str) -> Function {
    let rust = rustc_demangle::try_demangle(symbol).ok().filter(|_| !is_cpp_function(symbol));
    let cpp = match (&rust, symbol.starts_with('?')) {
        (Some(_), _) => None,
        (None, true) => microsoft(symbol, DemangleFlags::NO_CLASS_TYPE),
        (None, false) => without_thunk(symbol).and_then(|symbol| itanium(&symbol)),
    };
    let cpp = cpp.map(|name| printable(&name).replace("(void)", "()"));
    Function {
        symbol: printable(symbol),
        member: cpp.as_deref().and_then(member),
        name: cpp.unwrap_or_else(|| {
            printable(&rust.map_or_else(|| symbol.to_owned(), |name| format!("{name:#}")))
        }),
    }
}

/// Rust's older symbols look like C++ variables: no parameter types follow the name.
fn is_cpp_function(symbol: &str) -> bool {
    symbol.starts_with("_Z") && !symbol.split(".llvm.").next().is_some_and(|it| it.ends_with('E'))
}

/// The symbol of the function that an Itanium thunk leads to. Any other symbol stays as it is.
fn without_thunk(symbol: &str) -> Option<String> {
    let rest = symbol.strip_prefix("_Z")?;
    let (mut rest, adjustments) = match rest.as_bytes() {
        [b'T', b'c', ..] => (&rest[2..], 2),
        [b'T', b'h' | b'v', ..] => (&rest[1..], 1),
        _ => (rest, 0),
    };
    for _ in 0..adjustments {
        let numbers = if rest.starts_with('v') { 2 } else { 1 };
        rest = rest.splitn(numbers + 1, '_').nth(numbers)?;
    }
    // Compilers mark a function's local copies with suffixes.
    Some(format!("_Z{}", rest.split('.').next()?))
}

fn member(name: &str) -> Option<Member> {
    let name = name.trim_start_matches("[thunk]:").trim_start();
    let open = last_outside_brackets(&name[..name.rfind(')')? + 1], "(")?;
    let (path, signature) = name.split_at(open);
    let scope = path.rfind("::operator").or_else(|| last_outside_brackets(path, "::"))?;
    let method = &path[scope + 2..];
    let method = ["`adjustor", "`vtordisp", "[abi:"]
        .iter()
        .fold(method, |method, suffix| method.split(suffix).next().unwrap_or(method));
    Some(Member { class: path[..scope].into(), method: method.into(), signature: signature.into() })
}

/// Where `needle` last starts outside any parentheses and template arguments.
pub fn last_outside_brackets(text: &str, needle: &str) -> Option<usize> {
    let mut depth = 0;
    text.char_indices().rev().find_map(|(at, letter)| {
        depth += i32::from(matches!(letter, ')' | '>')) - i32::from(matches!(letter, '(' | '<'));
        (depth == 0 && text[at..].starts_with(needle)).then_some(at)
    })
}

fn itanium(symbol: &str) -> Option<String> {
    struct Bounded(String);
    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut name = Bounded(String::new());
    let parsed = cpp_demangle::Symbol::new(symbol).ok()?;
    parsed.structured_demangle(&mut name, &DemangleOptions::new().no_return_type()).ok()?;
    Some(name.0)
}

fn microsoft(symbol: &str, flags: DemangleFlags) -> Option<String> {
    // This demangler limits neither its depth nor its output. Each template or function type can
    // multiply the length by the back-references (digits) in it, most when they are spread evenly.
    let levels = (1 + symbol.matches('?').count() + symbol.matches(['6', '8']).count()) as f64;
    let references = symbol.matches(|letter: char| letter.is_ascii_digit()).count() as f64;
    if symbol.len() > 1024 || (1.0 + references / levels).powf(levels) > (1 << 18).into() {
        return None;
    }
    let flags = flags
        | DemangleFlags::NO_ACCESS_SPECIFIERS
        | DemangleFlags::NO_FUNCTION_RETURNS
        | DemangleFlags::NO_MEMBER_TYPE
        | DemangleFlags::NO_MS_KEYWORDS
        | DemangleFlags::SPACE_AFTER_COMMA
        | DemangleFlags::HUG_TYPE;
    let name = msvc_demangler::demangle(symbol, flags).ok().filter(|it| it.len() <= LONGEST)?;
    Some(name.replace("`anonymous namespace'", "(anonymous namespace)"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_microsoft_name_that_doubles_at_each_level_stays_mangled() {
        let nested =
            |levels| format!(".?AV{}B@@{}", "?$A@V".repeat(levels), "V1@@@".repeat(levels));
        assert_eq!(class(Abi::Microsoft, &nested(2)).unwrap(), "A<A<B, B>, A<B, B> >");
        for levels in [16, 24, 100, 10_000] {
            assert_eq!(class(Abi::Microsoft, &nested(levels)), None);
        }
    }

    #[test]
    fn a_long_microsoft_name_from_the_standard_library_is_read() {
        let string = "V?$basic_string@DU?$char_traits@D@std@@V?$allocator@D@2@@std@@";
        let name =
            format!(".?AV?$_Ref_count_obj2@V?$vector@{string}V?$allocator@{string}@2@@std@@@std@@");
        assert!(
            class(Abi::Microsoft, &name).unwrap().starts_with("std::_Ref_count_obj2<std::vector<")
        );
    }
}
