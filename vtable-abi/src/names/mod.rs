//! C++ names and types, and the symbols that are made from them.

mod builtin;
mod identity;
mod itanium;
mod keywords;
mod member;
mod microsoft;
mod parse;
mod print;
mod thunks;
mod types;

pub use builtin::Builtin;
pub use identity::Identity;
pub use keywords::is_keyword;
pub use member::{Access, LevelSource, Member, MemberKind, MemberName, Operator, Variant};
pub use thunks::{CallOffset, thunk_pattern, thunk_symbol};
pub use types::{Argument, Keyword, Name, Part, Qualifiers, Signature, Type};

use crate::{Abi, ClassId, Convention, Hierarchy, Target, tables::Tables};
use alloc::{string::String, vec::Vec};

/// A member function whose symbol follows from the class's name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// The constructor without parameters, as called for a base.
    DefaultConstructor,
    /// The destructor, as called for a base.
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
    /// The string that RTTI records for the class.
    pub fn type_name(&self, target: Target) -> String {
        match target.abi {
            Abi::Itanium => itanium::type_name(self, target),
            Abi::Microsoft => microsoft::type_name(self, target),
        }
    }

    /// The symbol of a member function of the class.
    pub fn member_symbol(&self, member: Member<'_>, target: Target) -> String {
        match target.abi {
            Abi::Itanium => itanium::symbol(self, member, target),
            Abi::Microsoft => microsoft::symbol(self, member, target),
        }
    }

    /// Equal for two members that C++ would take for the same function.
    pub fn overload_key(&self, member: Member<'_>, target: Target) -> String {
        let mut signature = member.signature.clone();
        if member.name != MemberName::Conversion {
            signature.result = Type::VOID;
        }
        let target = Target { abi: Abi::Itanium, ..target };
        self.member_symbol(Member { signature: &signature, ..member }, target)
    }

    /// The symbol of a constructor or destructor.
    pub fn symbol(&self, member: Special, access: Access, target: Target) -> String {
        let (name, is_virtual) = match member {
            Special::DefaultConstructor => (MemberName::Constructor(Variant::Base), false),
            Special::Destructor { is_virtual } => {
                (MemberName::Destructor(Variant::Base), is_virtual)
            }
        };
        let member = Member {
            name,
            signature: &Signature::EMPTY,
            kind: if is_virtual { MemberKind::Virtual } else { MemberKind::Plain },
            access,
            is_const: false,
            convention: Convention::default(),
        };
        self.member_symbol(member, target)
    }

    /// Turns the Itanium symbol of a constructor or destructor of this class into that of `variant`.
    pub fn with_variant(&self, symbol: &str, variant: Variant, target: Target) -> Option<String> {
        let default = self.symbol(Special::DefaultConstructor, Access::Public, target);
        let class = default.strip_suffix("C2Ev")?;
        let (kind, rest) = symbol.strip_prefix(class)?.split_at_checked(1)?;
        let rest = rest.strip_prefix(['1', '2']).filter(|_| matches!(kind, "C" | "D"))?;
        let digit = if variant == Variant::Complete { '1' } else { '2' };
        Some(alloc::format!("{class}{kind}{digit}{rest}"))
    }
}

/// Where a C++ compiler puts each table of `class`. `tables` is the result of
/// [`build`](crate::tables::build).
pub fn table_symbols(
    hierarchy: &Hierarchy,
    tables: &[Tables],
    class: ClassId,
    target: Target,
) -> Vec<TableSymbol> {
    match target.abi {
        Abi::Itanium => itanium::table_symbols(&hierarchy[class].name, &tables[class], target),
        Abi::Microsoft => microsoft::table_symbols(hierarchy, tables, class, target),
    }
}
