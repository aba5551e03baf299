//! Class names and the symbols that are made from them.

mod itanium;
mod microsoft;

use crate::{Abi, ClassId, Hierarchy, Target, tables::Tables};
use alloc::{string::String, vec::Vec};

/// The qualified name of a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// The enclosing scopes, outermost first, and then the class.
    pub path: Vec<String>,
    /// Puts the class in an unnamed namespace with this tag, so that it matches no other.
    pub private: Option<u64>,
    /// Declared with `struct`, which is part of a Microsoft name.
    pub is_struct: bool,
}

/// A member function whose symbol follows from the class's name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// The public constructor without parameters, as called for a base.
    DefaultConstructor,
    /// The public destructor, as called for a base.
    Destructor {
        /// Whether it is virtual.
        is_virtual: bool,
    },
}

/// An address in the tables that a C++ compiler emitted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableSymbol {
    /// The symbol.
    pub symbol: String,
    /// How many words after it slot 0 lies.
    pub address_point: usize,
}

impl Name {
    /// Splits `a::b::C`, or returns `None` unless each part is an identifier.
    pub fn split(qualified: &str) -> Option<Vec<String>> {
        let is_identifier = |part: &str| {
            part.starts_with(|first: char| !first.is_numeric())
                && part.chars().all(|letter| letter == '_' || letter.is_alphanumeric())
        };
        let parts = qualified.strip_prefix("::").unwrap_or(qualified).split("::");
        parts.map(|part| is_identifier(part).then(|| part.into())).collect()
    }

    /// The string that RTTI records for the class.
    pub fn type_name(&self, abi: Abi) -> String {
        match abi {
            Abi::Itanium => itanium::type_name(self),
            Abi::Microsoft => microsoft::type_name(self),
        }
    }

    /// The symbol of a constructor or destructor.
    pub fn symbol(&self, member: Special, target: Target) -> String {
        match target.abi {
            Abi::Itanium => itanium::symbol(self, member),
            Abi::Microsoft => microsoft::symbol(self, member, target.arch),
        }
    }
}

/// Where a C++ compiler puts each table of `class`. `tables` is the result of
/// [`build`](crate::tables::build).
pub fn table_symbols(
    hierarchy: &Hierarchy,
    tables: &[Tables],
    class: ClassId,
    abi: Abi,
) -> Vec<TableSymbol> {
    match abi {
        Abi::Itanium => itanium::table_symbols(&hierarchy[class].name, &tables[class]),
        Abi::Microsoft => microsoft::table_symbols(hierarchy, tables, class),
    }
}
