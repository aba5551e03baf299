//! The fundamental types, and the standard aliases whose meaning depends on the target.

use crate::{Arch, Os, Target};

/// The spelling, the Itanium code and the Microsoft code.
const FUNDAMENTAL: [(&str, &str, &str); 23] = [
    ("void", "v", "X"),
    ("bool", "b", "_N"),
    ("char", "c", "D"),
    ("signed char", "a", "C"),
    ("unsigned char", "h", "E"),
    ("short", "s", "F"),
    ("unsigned short", "t", "G"),
    ("int", "i", "H"),
    ("unsigned int", "j", "I"),
    ("long", "l", "J"),
    ("unsigned long", "m", "K"),
    ("long long", "x", "_J"),
    ("unsigned long long", "y", "_K"),
    ("__int128", "n", "_L"),
    ("unsigned __int128", "o", "_M"),
    ("float", "f", "M"),
    ("double", "d", "N"),
    ("long double", "e", "O"),
    ("wchar_t", "w", "_W"),
    ("char8_t", "Du", "_Q"),
    ("char16_t", "Ds", "_S"),
    ("char32_t", "Di", "_U"),
    ("std::nullptr_t", "Dn", "$$T"),
];

/// The alias, and what it means on 32-bit targets, 64-bit Linux, Apple and 64-bit Windows.
const ALIASES: [(&str, [&str; 4]); 12] = [
    ("int8_t", ["signed char"; 4]),
    ("uint8_t", ["unsigned char"; 4]),
    ("int16_t", ["short"; 4]),
    ("uint16_t", ["unsigned short"; 4]),
    ("int32_t", ["int"; 4]),
    ("uint32_t", ["unsigned int"; 4]),
    ("int64_t", ["long long", "long", "long long", "long long"]),
    ("uint64_t", [LONGEST, "unsigned long", LONGEST, LONGEST]),
    ("ptrdiff_t", SIGNED_WORD),
    ("intptr_t", SIGNED_WORD),
    ("size_t", UNSIGNED_WORD),
    ("uintptr_t", UNSIGNED_WORD),
];
const LONGEST: &str = "unsigned long long";
const SIGNED_WORD: [&str; 4] = ["int", "long", "long", "long long"];
const UNSIGNED_WORD: [&str; 4] = ["unsigned int", "unsigned long", "unsigned long", LONGEST];

/// A fundamental type, or an alias of one such as `std::size_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin(&'static str);

impl Builtin {
    /// `void`.
    pub const VOID: Self = Self("void");
    pub(super) const BOOL: Self = Self("bool");
    pub(super) const INT: Self = Self("int");

    /// The type with this usual spelling. An alias may have `std::` or not.
    pub fn named(spelling: &str) -> Option<Self> {
        let known = FUNDAMENTAL.iter().map(|row| row.0).chain(ALIASES.iter().map(|row| row.0));
        let mut known = known.map(Self);
        known.find(|it| it.0.trim_start_matches("std::") == spelling.trim_start_matches("std::"))
    }

    /// The usual spelling.
    pub fn spelling(self) -> &'static str {
        self.0
    }

    /// Its code in the target's symbols.
    pub(super) fn code(self, target: Target) -> &'static str {
        let column = match (target.arch, target.os) {
            (Arch::X86, _) => 0,
            (_, Os::Linux) => 1,
            (_, Os::Apple) => 2,
            (_, Os::Windows) => 3,
        };
        let spelling = ALIASES.iter().find(|row| row.0 == self.0).map_or(self.0, |it| it.1[column]);
        let row = FUNDAMENTAL.iter().find(|row| row.0 == spelling).expect("aliases name a row");
        match target.abi {
            crate::Abi::Itanium => row.1,
            crate::Abi::Microsoft => row.2,
        }
    }
}
