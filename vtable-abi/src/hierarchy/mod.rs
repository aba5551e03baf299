//! Class declarations, without types or sizes.

mod object;

pub use object::{Object, Subobject};

use crate::names::Name;
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::ops::Index;

/// The [`Method::key`] and [`Method::name`] of a destructor.
pub const DESTRUCTOR: &str = "~";

/// A class's position in its [`Hierarchy`].
pub type ClassId = usize;

/// The declaration of a class.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its C++ name.
    pub name: Name,
    /// Its public bases, in declaration order.
    pub bases: Vec<Base>,
    /// Whether it declares data members.
    pub has_fields: bool,
    /// Whether it declares a constructor or destructor. Only then does Microsoft add a vtordisp.
    pub has_constructor: bool,
    /// Its member functions in declaration order. Non-virtual ones count, because they decide
    /// where Microsoft puts their virtual overloads.
    pub methods: Vec<Method>,
}

/// A direct base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Base {
    /// Its class.
    pub class: ClassId,
    /// Whether it is shared with every other virtual base of that class.
    pub is_virtual: bool,
}

/// The declaration of a member function.
#[derive(Clone, Debug)]
pub struct Method {
    /// Stands for the name and parameters: a method overrides all inherited ones with its key.
    pub key: String,
    /// The C++ name, which overloads share.
    pub name: String,
    /// How it is called.
    pub dispatch: Dispatch,
    /// Stands for the class that its result points to, or is 0.
    pub result: u64,
}

impl Method {
    /// Whether the two results may point to different classes.
    pub fn may_be_covariant_with(&self, other: &Self) -> bool {
        self.result != other.result && self.result != 0 && other.result != 0
    }
}

/// How a method is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// Without a table.
    Static,
    /// Through a slot, new or inherited.
    Virtual,
    /// Through a slot that a subclass must fill.
    Pure,
}

/// A [`Method::key`] as a number.
pub(crate) type Key = usize;

#[derive(Clone, Debug)]
struct Entry {
    class: Class,
    keys: Vec<Key>,
    /// The position of each virtual method.
    virtuals: BTreeMap<Key, usize>,
    is_polymorphic: bool,
    has_data: bool,
    has_virtual_destructor: bool,
    nonvirtual_count: usize,
    virtual_bases: Vec<ClassId>,
    /// The subobject of each virtual base, in the same order.
    roots: Vec<usize>,
    /// The same by [`ClassId`].
    root_of: Vec<Option<usize>>,
    construction_order: Vec<ClassId>,
}

/// A set of classes that holds every base of each.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    entries: Vec<Entry>,
    keys: BTreeMap<String, Key>,
}

impl Hierarchy {
    /// Adds a class. If it inherits a virtual destructor and declares none, it gets one last.
    ///
    /// # Panics
    /// If a base has not been added.
    pub fn add(&mut self, mut class: Class) -> ClassId {
        let bases = || class.bases.iter().map(|base| (base, &self.entries[base.class]));
        let nonvirtual = || bases().filter(|(base, _)| !base.is_virtual).map(|(_, entry)| entry);
        let is_virtual = |method: &Method| method.dispatch != Dispatch::Static;
        let declares_destructor =
            class.methods.iter().any(|method| is_virtual(method) && method.key == DESTRUCTOR);
        let inherits_destructor = bases().any(|(_, base)| base.has_virtual_destructor);
        if inherits_destructor && !declares_destructor {
            let (key, name) = (DESTRUCTOR.into(), DESTRUCTOR.into());
            class.methods.push(Method { key, name, dispatch: Dispatch::Virtual, result: 0 });
        }

        let (mut virtual_bases, mut construction_order) = (Vec::new(), Vec::new());
        for (base, entry) in bases() {
            let own = base.is_virtual.then_some(&base.class);
            extend_distinct(&mut virtual_bases, own.into_iter().chain(&entry.virtual_bases));
            extend_distinct(&mut construction_order, entry.construction_order.iter().chain(own));
        }

        let nonvirtual_count =
            nonvirtual().fold(1, |sum: usize, base| sum.saturating_add(base.nonvirtual_count));
        let (mut roots, mut root_of, mut next) = (Vec::new(), Vec::new(), nonvirtual_count);
        for &base in &virtual_bases {
            root_of.resize(root_of.len().max(base + 1), None);
            root_of[base] = Some(next);
            roots.push(next);
            next = next.saturating_add(self.nonvirtual_count(base));
        }

        let (mut keys, mut virtuals) = (Vec::new(), BTreeMap::new());
        for (index, method) in class.methods.iter().enumerate() {
            let next = self.keys.len();
            keys.push(*self.keys.entry(method.key.clone()).or_insert(next));
            virtuals.extend(is_virtual(method).then_some((keys[index], index)));
        }
        let entry = Entry {
            is_polymorphic: !virtuals.is_empty() || bases().any(|(_, base)| base.is_polymorphic),
            has_data: class.has_fields || nonvirtual().any(|base| base.has_data),
            has_virtual_destructor: inherits_destructor || declares_destructor,
            nonvirtual_count,
            roots,
            root_of,
            keys,
            virtuals,
            virtual_bases,
            construction_order,
            class,
        };
        self.entries.push(entry);
        self.entries.len() - 1
    }

    /// All classes, bases before the classes that derive from them.
    pub fn ids(&self) -> core::ops::Range<ClassId> {
        0..self.entries.len()
    }

    /// Whether the class declares or inherits a virtual method.
    pub fn is_polymorphic(&self, class: ClassId) -> bool {
        self.entries[class].is_polymorphic
    }

    /// Whether the class needs a table: it is polymorphic or has a virtual base.
    pub fn is_dynamic(&self, class: ClassId) -> bool {
        self.is_polymorphic(class) || !self.virtual_bases(class).is_empty()
    }

    /// Whether the class has no table and no data.
    pub fn is_empty(&self, class: ClassId) -> bool {
        !self.is_dynamic(class) && !self.has_data(class)
    }

    /// Whether the class or a non-virtual base has a field.
    pub fn has_data(&self, class: ClassId) -> bool {
        self.entries[class].has_data
    }

    /// Whether the class declares or inherits a virtual destructor.
    pub fn has_virtual_destructor(&self, class: ClassId) -> bool {
        self.entries[class].has_virtual_destructor
    }

    /// The direct and indirect virtual bases, each before its own. They are numbered in this order.
    pub fn virtual_bases(&self, class: ClassId) -> &[ClassId] {
        &self.entries[class].virtual_bases
    }

    /// The same, each after its own. They are constructed in this order.
    pub fn construction_order(&self, class: ClassId) -> &[ClassId] {
        &self.entries[class].construction_order
    }

    /// How many virtual bases of `class` are constructed before its virtual base `base`.
    pub fn construction_rank(&self, class: ClassId, base: ClassId) -> usize {
        self.construction_order(class).iter().take_while(|&&earlier| earlier != base).count()
    }

    /// How many subobjects the class has outside its virtual bases, itself included.
    pub fn nonvirtual_count(&self, class: ClassId) -> usize {
        self.entries[class].nonvirtual_count
    }

    /// How many subobjects the class has. Repeated bases can make that exponential.
    pub fn subobject_count(&self, class: ClassId) -> usize {
        let parts = self.virtual_bases(class).iter().chain([&class]);
        parts.fold(0, |sum, &part| sum.saturating_add(self.nonvirtual_count(part)))
    }

    /// The subobjects of a complete object of the class.
    pub fn object(&self, class: ClassId) -> Object<'_> {
        Object::new(self, class)
    }

    /// The number that a class gives one of its virtual bases.
    fn root_of(&self, class: ClassId, base: ClassId) -> Option<usize> {
        *self.entries[class].root_of.get(base)?
    }

    /// One more than the largest [`Key`].
    pub(crate) fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn key(&self, class: ClassId, method: usize) -> Key {
        self.entries[class].keys[method]
    }

    /// The position of the virtual method with this key, if the class itself declares one.
    pub(crate) fn find_virtual(&self, class: ClassId, key: Key) -> Option<usize> {
        self.entries[class].virtuals.get(&key).copied()
    }

    /// The positions of the virtual methods that the class declares, in order.
    pub(crate) fn virtuals(&self, class: ClassId) -> impl Iterator<Item = usize> {
        let methods = self[class].methods.iter().enumerate();
        methods.filter(|(_, method)| method.dispatch != Dispatch::Static).map(|(index, _)| index)
    }
}

impl Index<ClassId> for Hierarchy {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.entries[class].class
    }
}

/// Appends the classes that `list` does not have yet.
pub(crate) fn extend_distinct<'a>(
    list: &mut Vec<ClassId>,
    classes: impl IntoIterator<Item = &'a ClassId>,
) {
    let mut is_listed = Vec::new();
    list.extend(classes);
    list.retain(|&class| {
        is_listed.resize(is_listed.len().max(class + 1), false);
        !core::mem::replace(&mut is_listed[class], true)
    });
}
