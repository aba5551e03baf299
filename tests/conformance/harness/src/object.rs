//! The subobjects of a class, and what the C++ standard says about calls and casts among them.

use crate::family::{ClassId, Dispatch, Family, Key, Method};

/// A complete object. Subobject 0 is the class itself.
pub struct Object<'a> {
    family: &'a Family,
    /// Depth first, with a virtual base where it is first met.
    pub subobjects: Vec<Subobject>,
}

/// The class itself or one of its bases.
pub struct Subobject {
    /// Its class.
    pub class: ClassId,
    /// The subobjects of its direct bases.
    pub bases: Vec<usize>,
    /// Whether it is a virtual base.
    pub is_virtual: bool,
    /// Whether it is a virtual base or lies in one.
    pub is_shared: bool,
}

impl<'a> Object<'a> {
    /// An object of `class`.
    pub fn new(family: &'a Family, class: ClassId) -> Self {
        let mut object = Self { family, subobjects: Vec::new() };
        object.add(class, false, false);
        object
    }

    fn add(&mut self, class: ClassId, is_virtual: bool, is_shared: bool) -> usize {
        let is_same = |other: &Subobject| is_virtual && other.is_virtual && other.class == class;
        if let Some(known) = self.subobjects.iter().position(is_same) {
            return known;
        }
        let index = self.subobjects.len();
        self.subobjects.push(Subobject { class, bases: Vec::new(), is_virtual, is_shared });
        for base in &self.family[class].bases {
            let base = self.add(base.class, base.is_virtual, is_shared || base.is_virtual);
            self.subobjects[index].bases.push(base);
        }
        index
    }

    fn contains(&self, outer: usize, inner: usize) -> bool {
        outer == inner
            || self.subobjects[outer].bases.iter().any(|&base| self.contains(base, inner))
    }

    /// The subobjects of `class`.
    pub fn all(&self, class: ClassId) -> impl Iterator<Item = usize> {
        (0..self.subobjects.len()).filter(move |&index| self.subobjects[index].class == class)
    }

    /// Whether there is exactly one subobject of `class`.
    pub fn has_one(&self, class: ClassId) -> bool {
        self.all(class).count() == 1
    }

    /// The classes of the virtual bases, direct or not.
    pub fn virtual_bases(&self) -> impl Iterator<Item = ClassId> {
        self.subobjects.iter().filter(|base| base.is_virtual).map(|base| base.class)
    }

    /// Each declaration of a virtual method, with its subobject.
    pub fn virtuals(&self) -> impl Iterator<Item = (usize, &'a Method)> {
        self.subobjects.iter().enumerate().flat_map(|(index, subobject)| {
            self.family[subobject.class].virtuals().map(move |method| (index, method))
        })
    }

    /// The virtual methods of the bases.
    pub fn inherited(&self) -> impl Iterator<Item = &'a Method> {
        self.virtuals().filter(|&(subobject, _)| subobject != 0).map(|(_, method)| method)
    }

    /// The final overrider of a subobject's method, if it is unique. See [class.virtual].
    pub fn overrider(&self, subobject: usize, key: Key) -> Option<(usize, &'a Method)> {
        let candidates: Vec<_> = (self.virtuals())
            .filter(|&(outer, method)| method.key == key && self.contains(outer, subobject))
            .collect();
        let dominates = |outer| candidates.iter().all(|&(inner, _)| self.contains(outer, inner));
        candidates.iter().copied().find(|&(outer, _)| dominates(outer))
    }

    /// The keys that have no unique final overrider somewhere.
    pub fn ambiguous_keys(&self) -> impl Iterator<Item = Key> {
        (self.virtuals().map(|(subobject, method)| (subobject, method.key)))
            .filter(|&(at, key)| key != Key::Destructor && self.overrider(at, key).is_none())
            .map(|(_, key)| key)
    }

    /// The keys whose final overrider is pure somewhere.
    pub fn pure_keys(&self) -> impl Iterator<Item = Key> {
        (self.virtuals())
            .filter(|&(subobject, method)| subobject == 0 || method.key != Key::Destructor)
            .filter_map(|(subobject, method)| self.overrider(subobject, method.key))
            .filter(|(_, method)| method.dispatch == Dispatch::Pure)
            .map(|(_, method)| method.key)
    }

    /// Whether the class cannot be instantiated.
    pub fn is_abstract(&self) -> bool {
        self.pure_keys().next().is_some()
    }

    /// Whether a subobject's class declares or inherits a virtual destructor.
    pub fn has_virtual_destructor(&self, subobject: usize) -> bool {
        self.virtuals().any(|(at, it)| it.key == Key::Destructor && self.contains(subobject, at))
    }

    /// The result of `dynamic_cast` from a subobject. See [expr.dynamic.cast].
    pub fn cast(&self, source: usize, target: ClassId) -> Option<usize> {
        let only = |is_related: &dyn Fn(usize) -> bool| {
            let mut found = self.all(target).filter(|&subobject| is_related(subobject));
            found.next().filter(|_| found.next().is_none())
        };
        only(&|base| self.contains(source, base))
            .or_else(|| only(&|derived| self.contains(derived, source)))
            .or_else(|| only(&|_| true))
    }
}
