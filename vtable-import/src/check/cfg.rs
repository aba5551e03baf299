//! Decides the conditions of `cfg` and `cfg_attr` that depend on the target alone.

use super::tokens::{group, is_punct, name};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use vtable_abi::{Abi, Arch, Os, Target};

/// A check that overlooked one of these would pass wrong declarations.
const ESSENTIAL: [&str; 5] = ["class", "cpp", "base", "virt", "overrides"];

/// Expands each `cfg_attr`, and makes each `cfg` that fails `cfg(false)`. The error is a condition
/// that matters and cannot be decided.
pub fn configure(stream: TokenStream, target: Target) -> Result<TokenStream, String> {
    let mut done = Vec::<TokenTree>::new();
    for token in stream {
        let TokenTree::Group(inner) = &token else {
            done.push(token);
            continue;
        };
        let is_bracket = inner.delimiter() == Delimiter::Bracket;
        match done.pop_if(|last| is_bracket && is_punct(last, '#')) {
            Some(hash) => {
                for attribute in expand(inner.stream().into_iter().collect(), target)? {
                    done.extend([hash.clone(), Group::new(Delimiter::Bracket, attribute).into()]);
                }
            }
            None => {
                done.push(Group::new(inner.delimiter(), configure(inner.stream(), target)?).into());
            }
        }
    }
    Ok(done.into_iter().collect())
}

fn expand(attribute: Vec<TokenTree>, target: Target) -> Result<Vec<TokenStream>, String> {
    let (word, list) = call(&attribute).unwrap_or_default();
    match (&*word, &list[..]) {
        ("cfg", [condition]) if holds(condition, target) == Some(false) => {
            let never = TokenTree::from(Ident::new("false", Span::call_site()));
            let list = Group::new(Delimiter::Parenthesis, never.into());
            Ok(vec![TokenStream::from_iter([attribute[0].clone(), list.into()])])
        }
        ("cfg_attr", [condition, attributes @ ..]) => {
            let verdict = holds(condition, target);
            let mut all = Vec::new();
            for attribute in attributes.iter().filter(|_| verdict != Some(false)) {
                all.extend(expand(attribute.clone(), target)?);
            }
            let mut words = all.iter().cloned().flatten().filter_map(|token| name(&token));
            match verdict {
                None if words.any(|word| ESSENTIAL.contains(&&*word)) => {
                    Err(TokenStream::from_iter(condition.clone()).to_string())
                }
                None => Ok(Vec::new()),
                Some(_) => Ok(all),
            }
        }
        _ => Ok(vec![attribute.into_iter().collect()]),
    }
}

/// The parts of `word(a, b)`.
fn call(tokens: &[TokenTree]) -> Option<(String, Vec<Vec<TokenTree>>)> {
    let [word, list] = tokens else { return None };
    let list: Vec<_> = group(list, Delimiter::Parenthesis)?.stream().into_iter().collect();
    let arguments = list.split(|token| is_punct(token, ',')).filter(|it| !it.is_empty());
    Some((name(word)?, arguments.map(<[_]>::to_vec).collect()))
}

fn holds(condition: &[TokenTree], target: Target) -> Option<bool> {
    if let Some((word, list)) = call(condition) {
        let verdicts: Vec<_> = list.iter().map(|it| holds(it, target)).collect();
        let unless_one_is = |decisive: bool| match verdicts.contains(&Some(decisive)) {
            true => Some(decisive),
            false => (!verdicts.contains(&None)).then_some(!decisive),
        };
        return match &*word {
            "all" => unless_one_is(false),
            "any" => unless_one_is(true),
            "not" => unless_one_is(true).map(|it| !it),
            _ => None,
        };
    }
    let (key, value) = (name(condition.first()?)?, condition.last()?.to_string());
    let (value, is_windows) = (value.trim_matches('"'), target.os == Os::Windows);
    Some(match (&*key, value) {
        ("true" | "false", _) => key == "true",
        ("windows" | "target_family" | "target_os", "windows") => is_windows,
        ("unix" | "target_family", "unix") => !is_windows,
        ("target_os", "linux") => target.os == Os::Linux,
        ("target_os", "macos" | "ios") if target.os != Os::Apple => false,
        ("target_vendor", "apple") => target.os == Os::Apple,
        ("target_env", "msvc") => target.abi == Abi::Microsoft,
        ("target_env", "gnu") if target.os != Os::Linux => is_windows && target.abi == Abi::Itanium,
        ("target_arch", "x86") => target.arch == Arch::X86,
        ("target_arch", "x86_64") => target.arch == Arch::X86_64,
        ("target_arch", "aarch64") => target.arch == Arch::Aarch64,
        ("target_pointer_width", bits) => bits.parse() == Ok(8 * target.pointer_size()),
        _ => return None,
    })
}
