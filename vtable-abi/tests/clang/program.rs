//! The C++ declarations under test. Nothing here asks `vtable-abi` about a rule.

use std::collections::BTreeSet;
use std::ops::{Index, Range};
use vtable_abi::{Base, ClassId, DESTRUCTOR, Dispatch, Method};

/// The scalar field types.
pub const SCALARS: [&str; 6] = ["char", "short", "int", "long long", "double", "void*"];

/// Classes, each after the classes that it names.
#[derive(Clone, Default)]
pub struct Program {
    pub classes: Vec<Class>,
}

#[derive(Clone, Default)]
pub struct Class {
    pub path: Vec<String>,
    pub is_struct: bool,
    /// Has no constructor and no base.
    pub is_pod: bool,
    /// Leaves its constructor to the compiler although it is no POD.
    pub omits_constructor: bool,
    /// Defines its methods in the class, which leaves it without a key function.
    pub is_inline: bool,
    pub min_align: Option<usize>,
    pub bases: Vec<Base>,
    pub fields: Vec<Field>,
    /// A key is the signature as C++ spells it, such as `f(int) const`. See [`result`].
    pub methods: Vec<Method>,
}

#[derive(Clone)]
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
    Method { key: signature.into(), name: name.into(), dispatch, result: 0 }
}

/// The class that a method's result points to, unless it returns nothing.
pub fn result(method: &Method) -> Option<ClassId> {
    (method.result as ClassId).checked_sub(1)
}

pub fn set_result(method: &mut Method, class: Option<ClassId>) {
    method.result = class.map_or(0, |class| class as u64 + 1);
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

    pub fn member_classes(&self) -> impl Iterator<Item = ClassId> {
        self.fields.iter().filter_map(|field| match field.element {
            Type::Class(member) => Some(member),
            Type::Scalar(_) => None,
        })
    }

    /// The classes that its declaration names, perhaps itself among them.
    pub fn mentions(&self) -> impl Iterator<Item = ClassId> {
        let results = self.methods.iter().filter_map(result);
        self.base_classes().chain(self.member_classes()).chain(results)
    }

    /// Replaces each class that it names.
    pub fn rename(&mut self, new: impl Fn(ClassId) -> ClassId) {
        for base in &mut self.bases {
            base.class = new(base.class);
        }
        for field in &mut self.fields {
            if let Type::Class(member) = &mut field.element {
                *member = new(*member);
            }
        }
        for method in &mut self.methods {
            set_result(method, result(method).map(&new));
        }
    }

    pub fn declares_constructor(&self) -> bool {
        !self.is_pod && !self.omits_constructor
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

    /// The number of bases and members at any depth, once per path, and the class itself.
    pub fn weight(&self, class: ClassId) -> usize {
        let parts = self[class].base_classes().chain(self[class].member_classes());
        1 + parts.map(|part| self.weight(part)).sum::<usize>()
    }

    /// The classes that it names at any depth, and last the class itself.
    pub fn needs(&self, class: ClassId) -> Vec<ClassId> {
        let mut needed = BTreeSet::from([class]);
        for id in (0..=class).rev() {
            if needed.contains(&id) {
                needed.extend(self[id].mentions());
            }
        }
        Vec::from_iter(needed)
    }

    /// The same as a program.
    pub fn excerpt(&self, class: ClassId) -> Self {
        let needed = self.needs(class);
        let renumber = |id| needed.binary_search(&id).unwrap();
        let copy = |&id: &ClassId| {
            let mut class = self[id].clone();
            class.rename(renumber);
            class
        };
        Self { classes: needed.iter().map(copy).collect() }
    }
}

impl Index<ClassId> for Program {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class]
    }
}
