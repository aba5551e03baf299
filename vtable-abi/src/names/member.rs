//! Member functions.

use super::Signature;
use crate::{Abi, Arch, Convention, Os, Target};

/// The sign, the Itanium codes with and without a parameter, and the Microsoft code.
const OPERATORS: [(&str, &str, &str, &str); 43] = [
    ("new", "nw", "nw", "2"),
    ("new[]", "na", "na", "_U"),
    ("delete", "dl", "dl", "3"),
    ("delete[]", "da", "da", "_V"),
    ("=", "aS", "aS", "4"),
    (">>", "rs", "rs", "5"),
    ("<<", "ls", "ls", "6"),
    ("!", "nt", "nt", "7"),
    ("==", "eq", "eq", "8"),
    ("!=", "ne", "ne", "9"),
    ("[]", "ix", "ix", "A"),
    ("->", "pt", "pt", "C"),
    ("*", "ml", "de", "D"),
    ("++", "pp", "pp", "E"),
    ("--", "mm", "mm", "F"),
    ("-", "mi", "ng", "G"),
    ("+", "pl", "ps", "H"),
    ("&", "an", "ad", "I"),
    ("->*", "pm", "pm", "J"),
    ("/", "dv", "dv", "K"),
    ("%", "rm", "rm", "L"),
    ("<", "lt", "lt", "M"),
    ("<=", "le", "le", "N"),
    (">", "gt", "gt", "O"),
    (">=", "ge", "ge", "P"),
    (",", "cm", "cm", "Q"),
    ("()", "cl", "cl", "R"),
    ("~", "co", "co", "S"),
    ("^", "eo", "eo", "T"),
    ("|", "or", "or", "U"),
    ("&&", "aa", "aa", "V"),
    ("||", "oo", "oo", "W"),
    ("*=", "mL", "mL", "X"),
    ("+=", "pL", "pL", "Y"),
    ("-=", "mI", "mI", "Z"),
    ("/=", "dV", "dV", "_0"),
    ("%=", "rM", "rM", "_1"),
    (">>=", "rS", "rS", "_2"),
    ("<<=", "lS", "lS", "_3"),
    ("&=", "aN", "aN", "_4"),
    ("|=", "oR", "oR", "_5"),
    ("^=", "eO", "eO", "_6"),
    ("<=>", "ss", "ss", "__M"),
];

/// The declaration of a member function.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// What it is called.
    pub name: MemberName<'a>,
    /// Its result and parameters.
    pub signature: &'a Signature,
    /// How it is called. An override is virtual.
    pub kind: MemberKind,
    /// Who may call it, which Microsoft symbols record.
    pub access: Access,
    /// `this` points to `const`.
    pub is_const: bool,
    /// The convention that is written on it.
    pub convention: Convention,
}

/// What a member function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberName<'a> {
    /// An ordinary name.
    Identifier(&'a str),
    /// `operator+` and its like.
    Operator(Operator),
    /// `operator T`, where `T` is the result.
    Conversion,
    /// A constructor.
    Constructor(Variant),
    /// The destructor.
    Destructor(Variant),
    /// The destructor that also frees. Microsoft's takes flags, whatever the signature says.
    DeletingDestructor,
}

/// An operator that can be overloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator(usize);

/// Which of Itanium's constructors or destructors is meant. Microsoft has one symbol for both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// For a whole object, virtual bases included.
    Complete,
    /// For a base of another class.
    Base,
}

/// How a constructor or destructor of a class with virtual bases learns whether they are its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelSource {
    /// They always are.
    Complete,
    /// They never are, and it is told nothing.
    Base,
    /// They never are, and it gets a VTT after `this`.
    Vtt,
    /// They are if a last `int` is not 0.
    Flag,
}

/// How a member function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// On an object, directly.
    Plain,
    /// Without an object.
    Static,
    /// Through a table.
    Virtual,
}

/// Who may call a member function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// `private`
    Private,
    /// `protected`
    Protected,
    /// `public`
    #[default]
    Public,
}

impl<'a> MemberName<'a> {
    /// For a constructor or destructor.
    pub fn level_source(self, abi: Abi) -> LevelSource {
        match (abi, self) {
            (Abi::Microsoft, Self::Constructor(_)) => LevelSource::Flag,
            (Abi::Microsoft, Self::Destructor(_)) => LevelSource::Base,
            (_, Self::Constructor(Variant::Base) | Self::Destructor(Variant::Base)) => {
                LevelSource::Vtt
            }
            _ => LevelSource::Complete,
        }
    }

    /// Whether the function returns `this`, although C++ declares no result.
    pub fn returns_this(self, target: Target) -> bool {
        let is_apple_arm = (target.arch, target.os) == (Arch::Aarch64, Os::Apple);
        match self {
            Self::Constructor(_) => is_apple_arm || target.abi == Abi::Microsoft,
            Self::Destructor(_) => is_apple_arm,
            _ => false,
        }
    }

    /// Reads `draw`, `operator()` or `operator bool`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_letter = |letter: char| letter == '_' || letter.is_alphanumeric();
        if text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_letter) {
            return Some(Self::Identifier(text));
        }
        let rest = text.strip_prefix("operator")?;
        let sign = rest.replace(' ', "");
        match OPERATORS.iter().position(|row| row.0 == sign) {
            Some(row) => Some(Self::Operator(Operator(row))),
            None => (rest.starts_with(' ') && super::Type::parse(rest).is_ok())
                .then_some(Self::Conversion),
        }
    }
}

impl MemberName<'static> {
    /// The symbols that the definition of a constructor brings.
    pub fn constructors(abi: Abi, is_abstract: bool) -> impl Iterator<Item = Self> {
        let count = if abi == Abi::Itanium && !is_abstract { 2 } else { 1 };
        [Variant::Base, Variant::Complete].map(Self::Constructor).into_iter().take(count)
    }

    /// The same for the destructor. Microsoft's compilers make the others wherever they need them.
    pub fn destructors(abi: Abi, is_virtual: bool) -> impl Iterator<Item = Self> {
        let count = if abi == Abi::Itanium { 2 + usize::from(is_virtual) } else { 1 };
        let [base, complete] = [Variant::Base, Variant::Complete].map(Self::Destructor);
        [base, complete, Self::DeletingDestructor].into_iter().take(count)
    }
}

impl Operator {
    pub(super) fn itanium(self, has_parameters: bool) -> &'static str {
        if has_parameters { OPERATORS[self.0].1 } else { OPERATORS[self.0].2 }
    }

    pub(super) fn microsoft(self) -> &'static str {
        OPERATORS[self.0].3
    }
}
