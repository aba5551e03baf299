//! Class declarations, without types or sizes.

use crate::names::Name;
use alloc::{string::String, vec, vec::Vec};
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
    /// Its public, non-virtual bases, in declaration order.
    pub bases: Vec<ClassId>,
    /// Whether it declares data members.
    pub has_fields: bool,
    /// Its member functions in declaration order. Non-virtual ones count, because they decide
    /// where Microsoft puts their virtual overloads.
    pub methods: Vec<Method>,
}

/// The declaration of a member function.
#[derive(Clone, Debug)]
pub struct Method {
    /// Stands for the name and signature: a method overrides all inherited ones with its key.
    pub key: String,
    /// The C++ name, which overloads share.
    pub name: String,
    /// How it is called.
    pub dispatch: Dispatch,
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

/// The class itself or one occurrence of a base in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subobject {
    /// Its class.
    pub class: ClassId,
    /// The subobject that it is a direct base of.
    pub parent: Option<usize>,
}

#[derive(Clone, Debug)]
struct Entry {
    class: Class,
    is_dynamic: bool,
    is_empty: bool,
    has_virtual_destructor: bool,
    subobject_count: usize,
}

/// A set of classes that holds every base of each.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    entries: Vec<Entry>,
}

impl Hierarchy {
    /// Adds a class. If it inherits a virtual destructor and declares none, it gets one last.
    ///
    /// # Panics
    /// If a base has not been added.
    pub fn add(&mut self, mut class: Class) -> ClassId {
        let bases = || class.bases.iter().map(|&base| &self.entries[base]);
        let virtuals = || class.methods.iter().filter(|method| method.dispatch != Dispatch::Static);
        let declares_destructor = virtuals().any(|method| method.key == DESTRUCTOR);
        let inherits_destructor = bases().any(|base| base.has_virtual_destructor);
        let is_dynamic = virtuals().next().is_some() || bases().any(|base| base.is_dynamic);
        let is_empty = !is_dynamic && !class.has_fields && bases().all(|base| base.is_empty);
        let subobject_count =
            bases().fold(1, |sum: usize, base| sum.saturating_add(base.subobject_count));
        if inherits_destructor && !declares_destructor {
            let (key, name) = (DESTRUCTOR.into(), DESTRUCTOR.into());
            class.methods.push(Method { key, name, dispatch: Dispatch::Virtual });
        }
        let has_virtual_destructor = inherits_destructor || declares_destructor;
        self.entries.push(Entry {
            class,
            is_dynamic,
            is_empty,
            has_virtual_destructor,
            subobject_count,
        });
        self.entries.len() - 1
    }

    /// All classes, bases before the classes that derive from them.
    pub fn ids(&self) -> core::ops::Range<ClassId> {
        0..self.entries.len()
    }

    /// Whether the class has a vptr.
    pub fn is_dynamic(&self, class: ClassId) -> bool {
        self.entries[class].is_dynamic
    }

    /// Whether the class has no vptr and no data.
    pub fn is_empty(&self, class: ClassId) -> bool {
        self.entries[class].is_empty
    }

    /// Whether the class declares or inherits a virtual destructor.
    pub fn has_virtual_destructor(&self, class: ClassId) -> bool {
        self.entries[class].has_virtual_destructor
    }

    /// The length of [`Self::subobjects`], which repeated bases can make exponential.
    pub fn subobject_count(&self, class: ClassId) -> usize {
        self.entries[class].subobject_count
    }

    /// Each direct base with its subobject number.
    pub fn direct_bases(&self, class: ClassId) -> impl Iterator<Item = (ClassId, usize)> {
        self[class].bases.iter().scan(1, |next, &base| {
            let subobject = *next;
            *next += self.subobject_count(base);
            Some((base, subobject))
        })
    }

    /// The subobjects of a class, by number.
    pub fn subobjects(&self, class: ClassId) -> Vec<Subobject> {
        let mut found = Vec::new();
        let mut pending = vec![Subobject { class, parent: None }];
        while let Some(subobject) = pending.pop() {
            let parent = Some(found.len());
            let bases = self[subobject.class].bases.iter().rev();
            pending.extend(bases.map(|&class| Subobject { class, parent }));
            found.push(subobject);
        }
        found
    }

    /// How often each class occurs among the subobjects of `class`, by [`ClassId`].
    pub fn occurrences(&self, class: ClassId) -> Vec<usize> {
        let mut counts = vec![0; self.entries.len()];
        for subobject in self.subobjects(class) {
            counts[subobject.class] += 1;
        }
        counts
    }
}

impl Index<ClassId> for Hierarchy {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.entries[class].class
    }
}
