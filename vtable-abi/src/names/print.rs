//! Names and types as text. `{}` writes what the parser reads back. `{:#}` writes C++ source,
//! which has no ABI tags and does not mark packs.

use super::{Argument, Builtin, Keyword, Name, Qualifiers, Signature, Type};
use alloc::{format, string::String, vec::Vec};
use core::fmt;

#[derive(Clone, Copy)]
struct Printer {
    is_source: bool,
}

impl Printer {
    fn name(self, name: &Name) -> String {
        let mut text = String::new();
        for part in &name.path {
            text += if text.is_empty() { "" } else { "::" };
            text += &part.identifier;
            for tag in if self.is_source { &[][..] } else { &part.tags } {
                text += &format!("[abi:{tag}]");
            }
            if let Some(arguments) = &part.arguments {
                text += &format!("<{}>", self.arguments(arguments));
            }
        }
        text
    }

    fn arguments(self, arguments: &[Argument]) -> String {
        let mut texts = Vec::new();
        for argument in arguments {
            texts.push(match argument {
                Argument::Type(ty) => self.declare(ty, ""),
                Argument::Value(Type::Builtin(Builtin::INT), value) => format!("{value}"),
                Argument::Value(Type::Builtin(Builtin::BOOL), value) => format!("{}", *value != 0),
                Argument::Value(ty, value) => format!("({}){value}", self.declare(ty, "")),
                Argument::Pack(pack) if pack.is_empty() && self.is_source => continue,
                Argument::Pack(pack) if pack.is_empty() => "...".into(),
                Argument::Pack(pack) if self.is_source => self.arguments(pack),
                Argument::Pack(pack) => format!("... {}", self.arguments(pack)),
            });
        }
        texts.join(", ")
    }

    /// Wraps `declarator` in the type, from the outside in.
    fn declare(self, ty: &Type, declarator: &str) -> String {
        let (Qualifiers { is_const, is_volatile }, ty) = ty.unqualified();
        let qualifiers = match (is_const, is_volatile) {
            (false, false) => "",
            (true, false) => "const ",
            (false, true) => "volatile ",
            (true, true) => "const volatile ",
        };
        let is_word = |letter: char| letter == '_' || letter == ':' || letter.is_alphanumeric();
        let space = if declarator.starts_with(is_word) { " " } else { "" };
        let indirect = |sign: &str, inner: &Type| {
            let gap = if qualifiers.is_empty() { "" } else { " " };
            let declarator = format!("{sign}{gap}{}{space}{declarator}", qualifiers.trim_end());
            match inner {
                Type::Array(..) | Type::Function(_) => {
                    self.declare(inner, &format!("({declarator})"))
                }
                _ => self.declare(inner, &declarator),
            }
        };
        match ty {
            Type::Builtin(builtin) => {
                format!("{qualifiers}{}{space}{declarator}", builtin.spelling())
            }
            Type::Named(name)
                if self.is_source || name.keyword == Keyword::assumed_for(&name.path) =>
            {
                format!("{qualifiers}{}{space}{declarator}", self.name(name))
            }
            Type::Named(name) => {
                let keyword = name.keyword.spelling();
                format!("{qualifiers}{keyword} {}{space}{declarator}", self.name(name))
            }
            Type::Qualified(_, inner) => self.declare(inner, declarator),
            Type::Pointer(inner) => indirect("*", inner),
            Type::Reference(inner) => indirect("&", inner),
            Type::RvalueReference(inner) => indirect("&&", inner),
            Type::Array(inner, length) => self.declare(inner, &format!("{declarator}[{length}]")),
            Type::Function(signature) => {
                let Signature { result, parameters, is_variadic } = &**signature;
                let mut texts: Vec<_> = parameters.iter().map(|ty| self.declare(ty, "")).collect();
                texts.extend(is_variadic.then(|| "...".into()));
                self.declare(result, &format!("{declarator}({})", texts.join(", ")))
            }
        }
    }
}

impl Type {
    /// The C++ declaration of something of this type, as in `int(* name)[3]`.
    pub fn declare(&self, name: &str) -> String {
        Printer { is_source: true }.declare(self, name)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Printer { is_source: out.alternate() }.declare(self, ""))
    }
}

/// Without its own keyword.
impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Printer { is_source: out.alternate() }.name(self))
    }
}
