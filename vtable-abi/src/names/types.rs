//! C++ types, as far as symbols tell them apart.

use super::Builtin;
use alloc::{boxed::Box, string::String, vec::Vec};

/// The qualified name of a class, union or enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// The enclosing scopes, outermost first, and then the type. Inline namespaces count.
    pub path: Vec<Part>,
    /// Puts the class in an unnamed namespace with this tag, so that it matches no other.
    pub private: Option<u64>,
    /// What declares it, which is part of a Microsoft name.
    pub keyword: Keyword,
}

/// The word that declares a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// `class`
    Class,
    /// `struct`
    Struct,
    /// `union`
    Union,
    /// `enum` or `enum class`
    Enum,
}

/// What stands between two `::`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The name of the namespace, type or template.
    pub identifier: String,
    /// Its ABI tags, sorted. They are written `Name[abi:tag]`.
    pub tags: Vec<String>,
    /// The arguments of a template instance, those with defaults included.
    pub arguments: Option<Vec<Argument>>,
}

/// An argument of a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A type, or the name of a template.
    Type(Type),
    /// A number, with the type of its parameter: `3`, `true`, `3ul` or `(std::size_t)3`.
    Value(Type, i128),
    /// The arguments of a parameter pack, which follow `...`, as in `std::tuple<... int, char>`.
    Pack(Vec<Argument>),
}

/// `const` and `volatile`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    /// `const`
    pub is_const: bool,
    /// `volatile`
    pub is_volatile: bool,
}

/// A type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `int`, `std::size_t` and their like.
    Builtin(Builtin),
    /// A class, union or enum.
    Named(Name),
    /// `const T`. Build it with [`Type::qualified`].
    Qualified(Qualifiers, Box<Type>),
    /// `T*`
    Pointer(Box<Type>),
    /// `T&`
    Reference(Box<Type>),
    /// `T&&`
    RvalueReference(Box<Type>),
    /// `T[N]`
    Array(Box<Type>, u64),
    /// `R(A, B)`
    Function(Box<Signature>),
}

/// The result and parameters of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// `void` for a constructor or destructor.
    pub result: Type,
    /// Without `this`.
    pub parameters: Vec<Type>,
    /// Ends in `...`.
    pub is_variadic: bool,
}

impl Keyword {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Class, Self::Struct, Self::Union, Self::Enum];

    /// `struct` or `class`.
    pub fn of_class(is_struct: bool) -> Self {
        if is_struct { Self::Struct } else { Self::Class }
    }

    /// As C++ spells it.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Enum => "enum",
        }
    }

    /// What a name means when it is written without a keyword.
    pub(super) fn assumed_for(path: &[Part]) -> Self {
        const STRUCTS: [&str; 7] =
            ["char_traits", "default_delete", "equal_to", "greater", "hash", "less", "pair"];
        match path {
            [first, .., last] if first.is_std() && STRUCTS.contains(&&*last.identifier) => {
                Self::Struct
            }
            _ => Self::Class,
        }
    }
}

impl Part {
    /// An identifier without tags or arguments.
    pub fn plain(identifier: &str) -> Self {
        Self { identifier: identifier.into(), tags: Vec::new(), arguments: None }
    }

    pub(super) fn is_std(&self) -> bool {
        self.identifier == "std" && self.arguments.is_none()
    }
}

impl Qualifiers {
    /// `const` alone.
    pub const CONST: Self = Self { is_const: true, is_volatile: false };
}

impl Type {
    /// `void`.
    pub const VOID: Self = Self::Builtin(Builtin::VOID);

    /// `_`, which stands for a type that is filled in later.
    pub fn placeholder() -> Self {
        Self::Named(Name {
            path: alloc::vec![Part::plain("_")],
            private: None,
            keyword: Keyword::Class,
        })
    }

    /// Whether it is the [`Self::placeholder`].
    pub fn is_placeholder(&self) -> bool {
        *self == Self::placeholder()
    }

    /// Puts `argument` wherever a template argument is the placeholder.
    pub fn with_argument(mut self, argument: &Self) -> Self {
        self.change_names(&mut |name| {
            for it in name.path.iter_mut().flat_map(|part| &mut part.arguments).flatten() {
                if matches!(it, Argument::Type(ty) if ty.is_placeholder()) {
                    *it = Argument::Type(argument.clone());
                }
            }
        });
        self
    }

    /// Adds qualifiers as C++ does: to the elements of an array, and never to a reference or function.
    pub fn qualified(self, added: Qualifiers) -> Self {
        match self {
            _ if added == Qualifiers::default() => self,
            Self::Reference(_) | Self::RvalueReference(_) | Self::Function(_) => self,
            Self::Array(element, length) => Self::Array(element.qualified(added).into(), length),
            Self::Qualified(had, inner) => {
                let is_const = had.is_const || added.is_const;
                let is_volatile = had.is_volatile || added.is_volatile;
                Self::Qualified(Qualifiers { is_const, is_volatile }, inner)
            }
            _ => Self::Qualified(added, self.into()),
        }
    }

    /// The outermost qualifiers, and the type without them.
    pub fn unqualified(&self) -> (Qualifiers, &Self) {
        match self {
            Self::Qualified(qualifiers, inner) => (*qualifiers, inner),
            _ => (Qualifiers::default(), self),
        }
    }

    /// Lets `change` edit every name in the type, those in template arguments included.
    pub fn change_names(&mut self, change: &mut dyn FnMut(&mut Name)) {
        fn each(argument: &mut Argument, change: &mut dyn FnMut(&mut Name)) {
            match argument {
                Argument::Type(ty) | Argument::Value(ty, _) => ty.change_names(change),
                Argument::Pack(pack) => pack.iter_mut().for_each(|it| each(it, change)),
            }
        }
        match self {
            Self::Builtin(_) => {}
            Self::Named(name) => {
                for part in &mut name.path {
                    part.arguments.iter_mut().flatten().for_each(|it| each(it, change));
                }
                change(name);
            }
            Self::Qualified(_, inner)
            | Self::Pointer(inner)
            | Self::Reference(inner)
            | Self::RvalueReference(inner)
            | Self::Array(inner, _) => inner.change_names(change),
            Self::Function(signature) => {
                signature.result.change_names(change);
                signature.parameters.iter_mut().for_each(|it| it.change_names(change));
            }
        }
    }

    /// Calls `visit` with every name in the type, those in template arguments included.
    pub fn visit_names<'a>(&'a self, visit: &mut dyn FnMut(&'a Name)) {
        match self {
            Self::Builtin(_) => {}
            Self::Named(name) => name.visit_names(visit),
            Self::Qualified(_, inner)
            | Self::Pointer(inner)
            | Self::Reference(inner)
            | Self::RvalueReference(inner)
            | Self::Array(inner, _) => inner.visit_names(visit),
            Self::Function(signature) => {
                signature.result.visit_names(visit);
                for parameter in &signature.parameters {
                    parameter.visit_names(visit);
                }
            }
        }
    }
}

impl Name {
    /// Calls `visit` with this name and with every name in its template arguments.
    pub fn visit_names<'a>(&'a self, visit: &mut dyn FnMut(&'a Name)) {
        fn each<'a>(arguments: &'a [Argument], visit: &mut dyn FnMut(&'a Name)) {
            for argument in arguments {
                match argument {
                    Argument::Type(ty) | Argument::Value(ty, _) => ty.visit_names(visit),
                    Argument::Pack(pack) => each(pack, visit),
                }
            }
        }
        visit(self);
        for part in &self.path {
            each(part.arguments.as_deref().unwrap_or_default(), visit);
        }
    }
}

impl Signature {
    /// `void()`.
    pub const EMPTY: Self = Self { result: Type::VOID, parameters: Vec::new(), is_variadic: false };
}
