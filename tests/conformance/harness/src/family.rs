//! The declarations of one hierarchy.

use std::ops::{Index, Range};

/// A class's position in its family. Class 3 is called `C3`.
pub type ClassId = usize;

/// Classes that name only themselves and earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Family {
    /// The classes.
    pub classes: Vec<Class>,
}

/// One class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Class {
    /// Who defines it on our side. In the twin, C++ defines everything.
    pub kind: Kind,
    /// Whether C++ declares it with `struct`.
    pub is_struct: bool,
    /// Its `alignas`.
    pub align: Option<usize>,
    /// Its direct bases.
    pub bases: Vec<Base>,
    /// Its data members.
    pub fields: Vec<Field>,
    /// Its member functions, the destructor among them.
    pub methods: Vec<Method>,
}

/// Who defines a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A `#[class]`.
    #[default]
    Rust,
    /// A `#[class(unsafe(extern))]`.
    Cpp,
    /// A `#[derive(CppType)]` struct.
    Pod,
}

/// A base specifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Base {
    /// The base.
    pub class: ClassId,
    /// Whether it is virtual.
    pub is_virtual: bool,
}

/// The type of a data member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// One of [`VALUES`].
    Value(&'static str),
    /// A class of the family.
    Object(ClassId),
}

/// A member function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    /// It overrides the inherited virtual methods that have this key.
    pub key: Key,
    /// How it is called.
    pub dispatch: Dispatch,
    /// The class that its result points to, if its signature returns a pointer or reference.
    pub pointee: Option<ClassId>,
    /// The position of a direct base whose body it calls.
    pub calls_base: Option<usize>,
}

/// A method's name and parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// The destructor.
    Destructor,
    /// A C++ name, and an index into [`SIGNATURES`].
    Named(char, usize),
}

/// How a method is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    /// Without a table.
    Static,
    /// Through a slot.
    Virtual,
    /// Through a slot that a subclass must fill.
    Pure,
}

/// Types that `driver.h` and `values.rs` both define under these names. None has padding.
pub const VALUES: [&str; 11] =
    ["i8", "i16", "i32", "i64", "f32", "f64", "Odd", "Small", "Floats", "Large", "Aligned"];

/// A method's type.
pub struct Signature {
    /// Some of [`VALUES`].
    pub parameters: &'static [&'static str],
    /// Whether it is `const` in C++.
    pub is_const: bool,
    /// Its result.
    pub result: Returns,
}

/// A method's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    /// `void`.
    Nothing,
    /// One of [`VALUES`].
    Value(&'static str),
    /// `T*`.
    Pointer,
    /// `const T*`.
    ConstPointer,
    /// `const T&`.
    Reference,
}

const fn signature(
    parameters: &'static [&'static str],
    is_const: bool,
    result: Returns,
) -> Signature {
    Signature { parameters, is_const, result }
}

/// Any two can be overloads of one name.
pub const SIGNATURES: [Signature; 10] = [
    signature(&[], false, Returns::Nothing),
    signature(&[], true, Returns::Value("i32")),
    signature(&["i8", "f64"], false, Returns::Value("f64")),
    signature(&["Small", "Odd"], false, Returns::Value("Small")),
    signature(&["Floats", "f32"], true, Returns::Value("Floats")),
    signature(&["Large", "i16"], false, Returns::Value("Large")),
    signature(
        &["i64", "i32", "i64", "i8", "i64", "i32", "i64", "i16"],
        false,
        Returns::Value("i64"),
    ),
    signature(&["i32"], false, Returns::Pointer),
    signature(&["Large", "f64"], true, Returns::ConstPointer),
    signature(&["i16"], true, Returns::Reference),
];

impl Key {
    /// Its signature. A destructor's is that of `void f()`.
    pub fn signature(self) -> &'static Signature {
        match self {
            Self::Destructor => &SIGNATURES[0],
            Self::Named(_, signature) => &SIGNATURES[signature],
        }
    }

    /// Whether its result may be covariant.
    pub fn has_pointee(self) -> bool {
        !matches!(self.signature().result, Returns::Nothing | Returns::Value(_))
    }
}

impl Class {
    /// Its own declaration of `key`.
    pub fn find(&self, key: Key) -> Option<&Method> {
        self.methods.iter().find(|method| method.key == key)
    }

    /// Its own declarations that have slots.
    pub fn virtuals(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(|method| method.dispatch != Dispatch::Static)
    }

    /// The classes of its direct bases and members.
    pub fn parts(&self) -> impl Iterator<Item = ClassId> {
        let members = self.fields.iter().filter_map(|field| match *field {
            Field::Object(class) => Some(class),
            Field::Value(_) => None,
        });
        self.bases.iter().map(|base| base.class).chain(members)
    }
}

impl Family {
    /// All classes.
    pub fn ids(&self) -> Range<ClassId> {
        0..self.classes.len()
    }

    /// The class and its bases and members at any depth, once for each path to them.
    pub fn all_parts(&self, class: ClassId) -> Vec<ClassId> {
        self[class].parts().flat_map(|part| self.all_parts(part)).chain([class]).collect()
    }

    /// Whether C++ builds on a class that Rust defines, so that Rust must export its classes.
    pub fn exports(&self) -> bool {
        let in_cpp = self.classes.iter().filter(|class| class.kind == Kind::Cpp);
        in_cpp.flat_map(Class::parts).any(|part| self[part].kind == Kind::Rust)
    }
}

impl Index<ClassId> for Family {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class]
    }
}
