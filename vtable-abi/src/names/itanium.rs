//! Itanium C++ ABI, section 5.1.

use super::{Argument, Member, MemberName, Name, Part, Signature, TableSymbol, Type, Variant};
use crate::{Abi, Target, tables::Tables};
use alloc::{format, string::String, vec::Vec};

/// The names that have a fixed abbreviation, written out.
const ABBREVIATIONS: [(&str, &str); 6] = [
    ("St9allocator", "Sa"),
    ("St12basic_string", "Sb"),
    ("St12basic_stringIcSt11char_traitsIcESt9allocatorIcEE", "Ss"),
    ("St13basic_istreamIcSt11char_traitsIcEE", "Si"),
    ("St13basic_ostreamIcSt11char_traitsIcEE", "So"),
    ("St14basic_iostreamIcSt11char_traitsIcEE", "Sd"),
];

/// A piece of a symbol.
#[derive(Default)]
struct Code {
    /// Without substitutions, which identifies the entity.
    full: String,
    /// As it appears in the symbol.
    text: String,
}

impl Code {
    fn push(&mut self, text: &str) {
        self.full += text;
        self.text += text;
    }

    fn append(&mut self, other: Code) {
        self.full += &other.full;
        self.text += &other.text;
    }
}

/// Within one symbol, a scope or type that recurs becomes its number.
struct Mangler {
    target: Target,
    seen: Vec<String>,
}

impl Mangler {
    fn new(target: Target) -> Self {
        Self { target, seen: Vec::new() }
    }

    /// Shortens `code` and returns `true`, or else remembers it. `start` is how much had been seen
    /// before it, because the parts of an abbreviation are not numbered.
    fn substitute(&mut self, code: &mut Code, start: usize) -> bool {
        if let Some((_, short)) = ABBREVIATIONS.iter().find(|(full, _)| *full == code.full) {
            self.seen.truncate(start);
            code.text = (*short).into();
        } else if let Some(index) = self.seen.iter().position(|seen| *seen == code.full) {
            code.text = format!("S{}_", index.checked_sub(1).map(base_36).unwrap_or_default());
        } else {
            self.seen.push(code.full.clone());
            return false;
        }
        true
    }

    /// The name as a scope, and whether it needs `N…E` around it to be a type.
    fn scope(&mut self, name: &Name) -> (Code, bool) {
        let unnamed = name.private.map(|tag| Part::plain(&format!("_GLOBAL__N_{tag:016x}")));
        let (mut code, start) = (Code::default(), self.seen.len());
        let mut path = &name.path[..];
        if unnamed.is_none() && path.len() > 1 && path[0].is_std() {
            code.push("St");
            path = &path[1..];
        }
        let mut is_short = false;
        for part in unnamed.iter().chain(path) {
            code.push(&tagged(&source_name(&part.identifier), &part.tags));
            is_short = self.substitute(&mut code, start);
            if let Some(arguments) = &part.arguments {
                self.arguments("I", arguments, &mut code);
                is_short = self.substitute(&mut code, start);
            }
        }
        let is_nested = unnamed.is_some() || path.len() > 1;
        if is_nested {
            code.full = format!("N{}E", code.full);
        }
        (code, is_nested && !is_short)
    }

    fn named(&mut self, name: &Name) -> Code {
        match self.scope(name) {
            (Code { full, text }, true) => Code { full, text: format!("N{text}E") },
            (code, false) => code,
        }
    }

    fn arguments(&mut self, opening: &str, arguments: &[Argument], code: &mut Code) {
        code.push(opening);
        for argument in arguments {
            match argument {
                Argument::Type(ty) => code.append(self.ty(ty)),
                Argument::Value(ty, value) => {
                    code.push("L");
                    code.append(self.ty(ty));
                    code.push(&format!("{value}E").replace('-', "n"));
                }
                Argument::Pack(pack) => self.arguments("J", pack, code),
            }
        }
        code.push("E");
    }

    fn ty(&mut self, ty: &Type) -> Code {
        let (mut code, start) = (Code::default(), self.seen.len());
        let (prefix, inner): (String, &Type) = match ty {
            Type::Builtin(builtin) => {
                code.push(builtin.code(self.target));
                return code;
            }
            Type::Named(name) => return self.named(name),
            Type::Qualified(qualifiers, inner) => {
                let volatile = if qualifiers.is_volatile { "V" } else { "" };
                (format!("{volatile}{}", if qualifiers.is_const { "K" } else { "" }), inner)
            }
            Type::Pointer(inner) => ("P".into(), inner),
            Type::Reference(inner) => ("R".into(), inner),
            Type::RvalueReference(inner) => ("O".into(), inner),
            Type::Array(element, length) => (format!("A{length}_"), element),
            Type::Function(signature) => ("F".into(), &signature.result),
        };
        code.push(&prefix);
        code.append(self.ty(inner));
        if let Type::Function(signature) = ty {
            code.append(self.parameters(signature));
            code.push("E");
        }
        self.substitute(&mut code, start);
        code
    }

    fn parameters(&mut self, signature: &Signature) -> Code {
        let mut code = Code::default();
        for parameter in &signature.parameters {
            code.append(self.ty(parameter.unqualified().1));
        }
        if signature.is_variadic {
            code.push("z");
        } else if signature.parameters.is_empty() {
            code.push("v");
        }
        code
    }
}

fn base_36(number: usize) -> String {
    let mut digits = if number < 36 { String::new() } else { base_36(number / 36) };
    digits.push(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36].into());
    digits
}

fn source_name(identifier: &str) -> String {
    format!("{}{identifier}", identifier.len())
}

fn tagged(name: &str, tags: &[String]) -> String {
    tags.iter().fold(name.into(), |name, tag| format!("{name}B{}", source_name(tag)))
}

/// The ABI tags of the result that the rest of the symbol lacks. The function takes them on.
fn result_tags(class: &Name, signature: &Signature) -> Vec<String> {
    fn collect(name: &Name, tags: &mut Vec<String>) {
        for part in &name.path {
            tags.extend_from_slice(&part.tags);
            // libstdc++ tags this inline namespace, and the tags of namespaces are not written.
            tags.extend((part.identifier == "__cxx11").then(|| "cxx11".into()));
        }
    }
    let (mut tags, mut present) = (Vec::new(), Vec::new());
    signature.result.visit_names(&mut |name| collect(name, &mut tags));
    class.visit_names(&mut |name| collect(name, &mut present));
    for parameter in &signature.parameters {
        parameter.visit_names(&mut |name| collect(name, &mut present));
    }
    tags.retain(|tag| !present.contains(tag));
    tags.sort();
    tags.dedup();
    tags
}

pub(super) fn type_name(name: &Name, target: Target) -> String {
    Mangler::new(target).named(name).text
}

pub(super) fn symbol(class: &Name, member: Member<'_>, target: Target) -> String {
    let Member { signature, .. } = member;
    let mut mangler = Mangler::new(target);
    let scope = mangler.scope(class).0.text;
    let tags = result_tags(class, signature);
    let name = match member.name {
        MemberName::Identifier(identifier) => tagged(&source_name(identifier), &tags),
        MemberName::Operator(it) => tagged(it.itanium(!signature.parameters.is_empty()), &tags),
        MemberName::Conversion => format!("cv{}", mangler.ty(&signature.result).text),
        MemberName::Constructor(Variant::Complete) => "C1".into(),
        MemberName::Constructor(Variant::Base) => "C2".into(),
        MemberName::DeletingDestructor => "D0".into(),
        MemberName::Destructor(Variant::Complete) => "D1".into(),
        MemberName::Destructor(Variant::Base) => "D2".into(),
    };
    let constness = if member.is_const { "K" } else { "" };
    format!("_ZN{constness}{scope}{name}E{}", mangler.parameters(signature).text)
}

/// All tables lie back to back in one symbol.
pub(super) fn table_symbols(name: &Name, tables: &Tables, target: Target) -> Vec<TableSymbol> {
    let symbol = format!("_ZTV{}", type_name(name, target));
    let locate = |address_point| TableSymbol { symbol: symbol.clone(), address_point };
    tables.address_points(Abi::Itanium).0.into_iter().map(locate).collect()
}
