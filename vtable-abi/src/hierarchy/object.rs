//! The subobjects of a complete object, and how they relate.

use super::{ClassId, Hierarchy};
use alloc::{vec, vec::Vec};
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
}

impl<'a> Object<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy, class: ClassId) -> Self {
        let mut object = Self { hierarchy, subobjects: Vec::new() };
        object.add_root(class);
        for &base in hierarchy.virtual_bases(class) {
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
        self.hierarchy.root_of(self[0].class, class).expect("the class is a virtual base")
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
    pub fn embed(&self, outer: usize, inner: usize) -> usize {
        let entry = &self.hierarchy.entries[self[outer].class];
        let (root, number) = match entry.roots.partition_point(|&root| root <= inner) {
            0 => (outer, inner),
            after => {
                (self.virtual_base(entry.virtual_bases[after - 1]), inner - entry.roots[after - 1])
            }
        };
        assert!(number < self.nonvirtual_part(root).len(), "the subobject is within the base");
        root + number
    }

    /// The inverse of [`Self::embed`]. `None` if `subobject` is neither `outer` nor a base of it.
    pub fn within(&self, outer: usize, subobject: usize) -> Option<usize> {
        if self.nonvirtual_part(outer).contains(&subobject) {
            return Some(subobject - outer);
        }
        let root = self[subobject].root;
        Some(self.hierarchy.root_of(self[outer].class, self[root].class)? + subobject - root)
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
