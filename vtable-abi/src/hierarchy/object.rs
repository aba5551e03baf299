//! The subobjects of a complete object, and how they relate.

use super::{ClassId, Hierarchy};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::ops::{Deref, Range};

/// The class itself or one occurrence of a base in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subobject {
    /// Its class.
    pub class: ClassId,
    /// The subobject that it is a direct, non-virtual base of.
    pub parent: Option<usize>,
    /// Where its parents end: at 0 or at a virtual base. Distances between subobjects with one root
    /// are the same in every object.
    pub root: usize,
}

/// The subobjects of a class. It derefs to the list of them, by number.
#[derive(Clone, Debug)]
pub struct Object<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    subobjects: Vec<Subobject>,
    virtual_bases: BTreeMap<ClassId, usize>,
}

impl<'a> Object<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy, class: ClassId) -> Self {
        let mut object = Self { hierarchy, subobjects: Vec::new(), virtual_bases: BTreeMap::new() };
        object.add_root(class);
        for &base in hierarchy.virtual_bases(class) {
            object.virtual_bases.insert(base, object.len());
            object.add_root(base);
        }
        object
    }

    fn add_root(&mut self, class: ClassId) {
        let root = self.len();
        let mut pending = vec![Subobject { class, parent: None, root }];
        while let Some(subobject) = pending.pop() {
            let parent = Some(self.len());
            let bases = self.hierarchy[subobject.class].bases.iter().rev();
            let nonvirtual = bases.filter(|base| !base.is_virtual);
            pending.extend(nonvirtual.map(|base| Subobject { class: base.class, parent, root }));
            self.subobjects.push(subobject);
        }
    }

    /// The number of a virtual base.
    ///
    /// # Panics
    /// If the class is no virtual base of the object.
    pub fn virtual_base(&self, class: ClassId) -> usize {
        self.virtual_bases[&class]
    }

    /// Whether the subobject is itself a virtual base.
    pub fn is_virtual(&self, subobject: usize) -> bool {
        subobject != 0 && self[subobject].parent.is_none()
    }

    /// The direct bases of a subobject, in declaration order.
    pub fn bases(&self, subobject: usize) -> impl Iterator<Item = usize> {
        self.hierarchy[self[subobject].class].bases.iter().scan(subobject + 1, |next, base| {
            if base.is_virtual {
                return Some(self.virtual_base(base.class));
            }
            let number = *next;
            *next += self.hierarchy.nonvirtual_count(base.class);
            Some(number)
        })
    }

    /// The subobject and its non-virtual bases at any depth.
    pub fn nonvirtual_part(&self, subobject: usize) -> Range<usize> {
        subobject..subobject + self.hierarchy.nonvirtual_count(self[subobject].class)
    }

    /// Our number for what the class of `outer` numbers `inner`.
    ///
    /// # Panics
    /// If that class has no such subobject.
    pub fn embed(&self, outer: usize, mut inner: usize) -> usize {
        let mut virtual_bases = self.hierarchy.virtual_bases(self[outer].class).iter();
        let mut part = self.nonvirtual_part(outer);
        while inner >= part.len() {
            inner -= part.len();
            let next = virtual_bases.next().expect("the subobject is within the base");
            part = self.nonvirtual_part(self.virtual_base(*next));
        }
        part.start + inner
    }

    /// The inverse of [`Self::embed`]. `None` if `subobject` is neither `outer` nor a base of it.
    pub fn within(&self, outer: usize, subobject: usize) -> Option<usize> {
        let virtual_bases = self.hierarchy.virtual_bases(self[outer].class).iter();
        let roots = [outer].into_iter().chain(virtual_bases.map(|&base| self.virtual_base(base)));
        let mut before = 0;
        for part in roots.map(|root| self.nonvirtual_part(root)) {
            if part.contains(&subobject) {
                return Some(before + subobject - part.start);
            }
            before += part.len();
        }
        None
    }

    /// Whether `inner` is `outer` or a base of it.
    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        self.within(outer, inner).is_some()
    }

    /// Every subobject once, depth first in declaration order: Itanium's inheritance graph order.
    pub fn graph_order(&self) -> Vec<usize> {
        let (mut order, mut is_seen, mut pending) = (Vec::new(), vec![false; self.len()], vec![0]);
        while let Some(subobject) = pending.pop() {
            if !core::mem::replace(&mut is_seen[subobject], true) {
                order.push(subobject);
                let first = pending.len();
                pending.extend(self.bases(subobject));
                pending[first..].reverse();
            }
        }
        order
    }

    /// How often each class occurs among the subobjects, by [`ClassId`].
    pub fn occurrences(&self) -> Vec<usize> {
        let mut counts = vec![0; self.hierarchy.ids().len()];
        for subobject in self.iter() {
            counts[subobject.class] += 1;
        }
        counts
    }
}

impl Deref for Object<'_> {
    type Target = [Subobject];

    fn deref(&self) -> &[Subobject] {
        &self.subobjects
    }
}
