//! The C++ declarations under test. Nothing here asks `vtable-abi` about a rule.

use std::collections::BTreeSet;
use std::ops::{Index, Range};
use vtable_abi::{ClassId, DESTRUCTOR, Dispatch, Method};

/// The scalar field types.
pub const SCALARS: [&str; 6] = ["char", "short", "int", "long long", "double", "void*"];

/// Classes, each after the classes that it names.
#[derive(Default)]
pub struct Program {
    pub classes: Vec<Class>,
}

#[derive(Default)]
pub struct Class {
    pub path: Vec<String>,
    pub is_struct: bool,
    /// Has no constructor. Every other class has a user-provided one.
    pub is_pod: bool,
    /// Defines its methods in the class, which leaves it without a key function.
    pub is_inline: bool,
    pub min_align: Option<usize>,
    pub bases: Vec<Base>,
    pub fields: Vec<Field>,
    /// A key is the signature as C++ spells it, such as `f(int) const`.
    pub methods: Vec<Method>,
}

/// A base specifier.
pub struct Base {
    pub class: ClassId,
}

pub struct Field {
    pub element: Type,
    pub array_length: Option<usize>,
    pub min_align: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Type {
    Scalar(&'static str),
    Class(ClassId),
}

pub fn method(signature: &str, dispatch: Dispatch) -> Method {
    let name = signature.split_once('(').map_or(signature, |(name, _)| name);
    Method { key: signature.into(), name: name.into(), dispatch }
}

pub fn field_name(index: usize) -> String {
    format!("m{index}")
}

impl Class {
    pub fn qualified(&self) -> String {
        self.path.join("::")
    }

    pub fn name(&self) -> &str {
        self.path.last().unwrap()
    }

    pub fn base_classes(&self) -> impl Iterator<Item = ClassId> {
        self.bases.iter().map(|base| base.class)
    }

    pub fn has_key_function(&self) -> bool {
        !self.is_inline && self.methods.iter().any(|method| method.dispatch == Dispatch::Virtual)
    }

    /// The position of the declared method with this key.
    pub fn find(&self, key: &str) -> Option<usize> {
        self.methods.iter().position(|method| method.key == key)
    }
}

impl Program {
    pub fn ids(&self) -> Range<ClassId> {
        0..self.classes.len()
    }

    /// The keys of the virtual methods that `class` inherits.
    pub fn inherited_virtuals<'a>(&'a self, class: &Class) -> BTreeSet<&'a str> {
        let mut keys = BTreeSet::new();
        for base in class.base_classes().map(|base| &self[base]) {
            keys.extend(self.inherited_virtuals(base));
            let virtuals = base.methods.iter().filter(|method| method.dispatch != Dispatch::Static);
            keys.extend(virtuals.map(|method| &*method.key));
        }
        keys
    }

    /// Whether the compiler declares a virtual destructor for the class.
    pub fn has_implicit_virtual_destructor(&self, class: ClassId) -> bool {
        self[class].find(DESTRUCTOR).is_none()
            && self.inherited_virtuals(&self[class]).contains(DESTRUCTOR)
    }

    /// The keys whose final overrider is pure in some subobject.
    pub fn pure_methods(&self, class: ClassId) -> BTreeSet<&str> {
        let class = &self[class];
        let inherited = class.base_classes().flat_map(|base| self.pure_methods(base));
        let own = class.methods.iter().filter(|method| method.dispatch == Dispatch::Pure);
        (inherited.filter(|&key| key != DESTRUCTOR && class.find(key).is_none()))
            .chain(own.map(|method| &*method.key))
            .collect()
    }

    /// The classes of all bases and members at any depth, and the class itself.
    pub fn parts(&self, class: ClassId) -> Vec<ClassId> {
        let members = self[class].fields.iter().filter_map(|field| match field.element {
            Type::Class(member) => Some(member),
            Type::Scalar(_) => None,
        });
        let direct = self[class].base_classes().chain(members);
        direct.flat_map(|part| self.parts(part)).chain([class]).collect()
    }
}

impl Index<ClassId> for Program {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class]
    }
}
