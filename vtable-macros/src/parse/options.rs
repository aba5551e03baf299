//! The options inside `#[class(…)]`, `#[virt(…)]` and their like.

use super::stated::{PartialOptions, Stated, Takes};
use crate::errors::{Errors, near_name};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, LitStr, Meta, Path, parse::Parser};
use vtable_abi::{
    Convention,
    names::{Access, Name, Type},
    passing::CopyConstructor,
};

const CONVENTIONS: [&str; 3] = ["thiscall", "stdcall", "cdecl"];
const ACCESS: [&str; 2] = ["protected", "private"];
const PARTIAL: [&str; 5] = ["partial", "size", "slots", "table", "zeroed"];
/// The options whose absence can make other code wrong.
const FLAGS: [&str; 4] = ["pure", "rust", "send", "sync"];

/// `key`, `key = value` or `key(value)`.
struct Entry {
    key: Ident,
    value: TokenStream,
}

/// The entries whose keys are among `known`. It reports the others.
fn entries(
    options: TokenStream,
    attribute: &str,
    known: &[&str],
    errors: &mut Errors,
) -> Vec<Entry> {
    let mut tokens: Vec<TokenTree> = Vec::new();
    for token in options {
        // A fragment within a value keeps its grouping.
        match tokens.last().is_none_or(|last| crate::tokens::is_punct(last, ',')) {
            true => tokens.extend(crate::tokens::unwrapped(token.into())),
            false => tokens.push(token),
        }
    }
    let mut found: Vec<Entry> = Vec::new();
    for part in tokens.split(|token| crate::tokens::is_punct(token, ',')) {
        let Some((first, value)) = part.split_first() else { continue };
        let written = first.to_string();
        match first {
            TokenTree::Ident(key) if found.iter().any(|entry| entry.key == *key) => {
                errors.on(key, format!("`{key}` is given twice; remove one"))
            }
            TokenTree::Ident(key) if known.contains(&&*written) => {
                found.push(Entry { key: key.clone(), value: value.iter().cloned().collect() });
            }
            _ if written == "extern" && known.contains(&"unsafe") => {
                errors.on(
                    first,
                    "write `unsafe(extern)`: you promise that this mirrors the C++ declaration",
                );
                found.push(Entry {
                    key: Ident::new("unsafe", first.span()),
                    value: quote!((extern)),
                });
            }
            _ => {
                let near = near_name(&written, known.iter().copied());
                let fix = match near {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!(
                        "it takes `{}`",
                        known.join("`, `").replace("unsafe", "unsafe(extern)")
                    ),
                };
                errors.on(first, format!("`#[{attribute}]` has no option `{written}`; {fix}"));
                // Going on as if it were spelt right keeps its absence from being reported too.
                found.extend(
                    near.filter(|_| value.is_empty()).filter(|near| FLAGS.contains(near)).map(
                        |near| Entry {
                            key: Ident::new(near, first.span()),
                            value: TokenStream::new(),
                        },
                    ),
                );
            }
        }
    }
    found
}

impl Entry {
    fn flag(&self, errors: &mut Errors) -> Option<Span> {
        if !self.value.is_empty() {
            errors.on(&self.value, format!("`{}` takes no value; remove this", self.key));
        }
        Some(self.key.span())
    }

    fn assigned<T: syn::parse::Parse>(&self, example: &str, errors: &mut Errors) -> Option<T> {
        let parser = |input: syn::parse::ParseStream<'_>| {
            input.parse::<syn::Token![=]>().and_then(|_| input.parse())
        };
        let value = parser.parse2(self.value.clone()).ok();
        if value.is_none() {
            errors.on(&self.key, format!("write `{} = {example}`", self.key));
        }
        value
    }

    fn stated(&self, takes: Takes, errors: &mut Errors) -> Option<Stated> {
        Stated::assigned(&self.key, &self.value, takes, errors)
    }

    fn access(&self, access: Access, previous: Access, errors: &mut Errors) -> Access {
        self.flag(errors);
        if previous != Access::Public {
            errors.on(&self.key, "a member is either `protected` or `private`; remove one");
        }
        access
    }

    fn convention(&self, previous: Option<Convention>, errors: &mut Errors) -> Option<Convention> {
        self.flag(errors);
        if previous.is_some() {
            errors.on(&self.key, "a method has one calling convention; remove one");
        }
        Some(match &*self.key.to_string() {
            "stdcall" => Convention::Stdcall,
            "cdecl" => Convention::Cdecl,
            _ => Convention::Thiscall,
        })
    }
}

/// Flags are kept as the span of their keyword.
#[derive(Default)]
pub struct ClassOptions {
    pub name: Option<(Name, Span)>,
    pub is_struct: Option<Span>,
    pub is_final: Option<Span>,
    pub is_extern: Option<Span>,
    pub export: Option<Span>,
    pub dllimport: Option<Span>,
    pub no_vtordisp: Option<Span>,
    pub send: Option<Span>,
    pub sync: Option<Span>,
    pub msvc: Option<Span>,
    pub copy: Option<CopyConstructor>,
    pub convention: Option<Convention>,
    pub partial: PartialOptions,
    /// The path of `vtable_rt`.
    pub runtime: TokenStream,
}

impl ClassOptions {
    pub fn parse(options: TokenStream, errors: &mut Errors) -> Self {
        let known = [
            &[
                "name",
                "struct",
                "final",
                "unsafe",
                "send",
                "sync",
                "abi",
                "dllimport",
                "no_vtordisp",
                "export",
                "crate",
            ][..],
            &["trivial_copy", "custom_copy"],
            &PARTIAL,
            &CONVENTIONS,
        ]
        .concat();
        Self::from_entries(entries(options, "class", &known, errors), errors)
    }

    /// The options of `#[cpp(…)]` on a `CppType`.
    pub fn parse_pod(options: TokenStream, errors: &mut Errors) -> Self {
        let parsed =
            Self::from_entries(entries(options, "cpp", &["name", "crate"], errors), errors);
        Self { is_struct: Some(Span::call_site()), ..parsed }
    }

    fn from_entries(entries: Vec<Entry>, errors: &mut Errors) -> Self {
        let mut options = Self { runtime: quote!(::vtable_rt), ..Self::default() };
        let has_name = entries.iter().any(|entry| entry.key == "name");
        let mut trivial_copy = None;
        options.partial.span = entries
            .iter()
            .find(|it| PARTIAL.iter().any(|key| it.key == key))
            .map(|it| it.key.span());
        for entry in entries {
            match &*entry.key.to_string() {
                "partial" => _ = entry.flag(errors),
                "size" => options.partial.size = entry.stated(Takes::Constant, errors),
                "slots" => options.partial.slots = entry.stated(Takes::Number, errors),
                "table" => options.partial.tables = Stated::addresses(&entry.key, &entry.value, errors),
                "zeroed" => options.partial.is_zeroed = entry.flag(errors).is_some(),
                "name" => options.name = entry.assigned("\"ns::Name\"", errors).and_then(|name| class_name(&name, errors)),
                "struct" => options.is_struct = entry.flag(errors),
                "final" => options.is_final = entry.flag(errors),
                "export" => options.export = entry.flag(errors),
                "dllimport" => options.dllimport = entry.flag(errors),
                "no_vtordisp" => options.no_vtordisp = entry.flag(errors),
                "trivial_copy" => trivial_copy = entry.flag(errors),
                "custom_copy" => options.copy = entry.flag(errors).map(|_| CopyConstructor::Custom),
                "send" => options.send = entry.flag(errors),
                "sync" => options.sync = entry.flag(errors),
                "unsafe" => {
                    if crate::tokens::display(&entry.value) != "(extern)" {
                        errors.on(&entry.key, "write `unsafe(extern)`");
                    }
                    options.is_extern = Some(entry.key.span());
                }
                "abi" => match entry.assigned::<LitStr>("\"msvc\"", errors) {
                    Some(abi) if abi.value() == "msvc" => options.msvc = Some(abi.span()),
                    Some(abi) => errors.on(abi, "unknown ABI; write `abi = \"msvc\"`, or remove the option to get the target's"),
                    None => {}
                },
                "crate" => {
                    if let Some(path) = entry.assigned::<Path>("path::to::vtable_rt", errors) {
                        options.runtime = path.into_token_stream();
                    }
                }
                _ => options.convention = entry.convention(options.convention, errors),
            }
        }
        match (trivial_copy, options.copy, options.is_extern) {
            (None, ..) => {}
            (Some(span), Some(_), _) => errors.at(
                span,
                "a class has one copy constructor; remove `trivial_copy` or `custom_copy`",
            ),
            (Some(span), _, None) => errors.at(
                span,
                "the objects of a class that Rust defines never move; write `custom_copy`",
            ),
            _ => options.copy = Some(CopyConstructor::Trivial),
        }
        if let (Some(span), None) = (options.dllimport, options.is_extern) {
            errors.at(span, "only a class that C++ defines can come from a DLL; add `unsafe(extern)`, or remove `dllimport`");
        }
        if let Some(span) = options.no_vtordisp.take_if(|_| options.is_extern.is_none()) {
            errors.at(span, "a class that Rust defines has a constructor, and so needs its vtordisps; remove `no_vtordisp`");
        }
        let refusal = match () {
            _ if options.is_extern.is_some() => {
                "C++ already defines an `extern` class; remove `export`"
            }
            _ if options.msvc.is_some() => {
                "an exported class follows the target's ABI; remove `abi` or `export`"
            }
            _ if has_name => "",
            _ => "C++ links to an exported class by its name; add `name = \"…\"`",
        };
        if let Some(span) = options.export.take_if(|_| !refusal.is_empty()) {
            errors.at(span, refusal);
        }
        options.export = options.export.filter(|_| options.name.is_some());
        options
    }
}

fn class_name(name: &LitStr, errors: &mut Errors) -> Option<(Name, Span)> {
    let parsed = Name::parse(&name.value()).inspect_err(|problem| {
        errors.on(
            name,
            format!(
                "write a C++ class name, as in \"geo::Shape\" or \"ns::Box<int, 3>\": {problem}"
            ),
        );
    });
    Some((parsed.ok()?, name.span()))
}

#[derive(Default)]
pub struct MethodOptions {
    /// The C++ name.
    pub name: Option<String>,
    /// The C++ function type, in which `_` stands for what the Rust type spells.
    pub signature: Option<(Type, Span)>,
    pub is_const: bool,
    pub pure: Option<Span>,
    pub is_final: Option<Span>,
    pub rust: Option<Span>,
    /// It stands for a static data member.
    pub data: Option<Span>,
    /// It is no constructor, although it returns its own class.
    pub is_static: Option<Span>,
    pub slot: Option<Stated>,
    pub address: Option<Stated>,
    pub access: Access,
    pub convention: Option<Convention>,
}

impl MethodOptions {
    pub fn of(mark: &Attribute, attribute: &str, errors: &mut Errors) -> Self {
        let options = match &mark.meta {
            Meta::Path(_) => return Self::default(),
            Meta::List(list) => list.tokens.clone(),
            Meta::NameValue(pair) => {
                errors.on(pair, format!("write `#[{attribute}]` or `#[{attribute}(…)]`"));
                return Self::default();
            }
        };
        let known = match attribute {
            "virt" => {
                [&["pure", "final", "rust", "const", "name", "signature", "slot"][..], &CONVENTIONS]
                    .concat()
            }
            "overrides" => vec!["pure", "final", "signature", "slot"],
            _ => [&["name", "const", "data", "static", "rust", "signature"][..], &CONVENTIONS]
                .concat(),
        };
        let mut parsed = Self::default();
        for entry in
            entries(options, attribute, &[&known[..], &["address"], &ACCESS].concat(), errors)
        {
            match &*entry.key.to_string() {
                "name" => {
                    parsed.name = entry
                        .assigned("\"cppName\"", errors)
                        .and_then(|name| method_name(&name, errors))
                }
                "slot" => parsed.slot = entry.stated(Takes::Number, errors),
                "address" => parsed.address = entry.stated(Takes::Address, errors),
                "pure" => parsed.pure = entry.flag(errors),
                "final" => parsed.is_final = entry.flag(errors),
                "static" => parsed.is_static = entry.flag(errors),
                "data" => parsed.data = entry.flag(errors),
                "protected" => {
                    parsed.access = entry.access(Access::Protected, parsed.access, errors)
                }
                "private" => parsed.access = entry.access(Access::Private, parsed.access, errors),
                "rust" => parsed.rust = entry.flag(errors),
                "const" => parsed.is_const = entry.flag(errors).is_some(),
                "signature" => {
                    let text = entry.assigned("\"void(const char*, _)\"", errors);
                    parsed.signature = text.and_then(|text| function_type(&text, errors))
                }
                _ => parsed.convention = entry.convention(parsed.convention, errors),
            }
        }
        if let (Some(_), Some(is_final)) = (parsed.pure, parsed.is_final) {
            errors.at(
                is_final,
                "nothing could ever implement a method that is both `pure` and `final`; remove one",
            );
        }
        parsed
    }
}

fn function_type(text: &LitStr, errors: &mut Errors) -> Option<(Type, Span)> {
    let problem = match Type::parse(&text.value()) {
        Ok(function @ Type::Function(_)) => return Some((function, text.span())),
        Ok(_) => "this has no parameter list".into(),
        Err(problem) => problem,
    };
    errors
        .on(text, format!("write a C++ function type, as in \"void(const char*, _)\": {problem}"));
    None
}

fn method_name(name: &LitStr, errors: &mut Errors) -> Option<String> {
    let text = name.value();
    let is_valid = text.starts_with(|first: char| first == '_' || first.is_alphabetic())
        && !text.contains(char::is_control);
    if !is_valid {
        errors.on(name, "write the method's C++ name, as in \"draw\" or \"operator()\"");
    }
    is_valid.then_some(text)
}
