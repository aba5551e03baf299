//! The bases of a live object, whether or not Rust has declared them.

use super::{
    RttiError,
    name::readable,
    vtables::{Inspect, Maker, Object},
};
use crate::{
    cast::search::{Pattern, Query},
    rtti::{self, Subobject, itanium, microsoft},
    tables::info::ClassInfo,
};
use alloc::{string::String, vec::Vec};
use core::{
    ffi::{CStr, c_void},
    ptr::NonNull,
};
use vtable_abi::Abi;

/// One base of a live object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BaseClass {
    /// Its name, as [`type_name`](crate::type_name) spells it.
    pub name: String,
    /// Its offset in the most derived object.
    pub offset: isize,
    /// 1 for a direct base, 2 for a base of that, and so on.
    pub depth: usize,
    /// Whether every step to it is public.
    pub is_public: bool,
}

/// All bases of the object's most derived class, depth first in declaration order. A virtual base
/// appears once for each path to it.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class] struct Draw {}
/// # #[methods] impl Draw { #[virt] fn draw(&self) {} }
/// # #[class] struct Save {}
/// # #[methods] impl Save { #[virt] fn save(&self) {} }
/// # #[class] struct Document { #[base] draw: Draw, #[base] save: Save }
/// # #[methods] impl Document {}
/// stack!(let document = ctor!(Document { draw: ctor!(Draw {}), save: ctor!(Save {}) }));
/// let bases = vtable_rt::bases(&document.draw)?;
/// assert_eq!((&*bases[1].name, bases[1].offset), ("Save", size_of::<usize>() as isize));
///
/// let save = vtable_rt::cast_by_name(&document.draw, "Save")?;
/// assert!(std::ptr::addr_eq(save.as_ptr(), &*document.save));
/// # Ok::<(), vtable_rt::RttiError>(())
/// ```
///
/// # Errors
/// If the object has no RTTI.
pub fn bases<Via>(object: &impl Inspect<Via>) -> Result<Vec<BaseClass>, RttiError> {
    Ok(Node::of(&object.__object())?.list())
}

/// `dynamic_cast` to the class that C++ calls `name`, which Rust need not have declared.
///
/// The name is as [`type_name`](crate::type_name) spells it; spaces do not count.
///
/// # Errors
/// If the object has no RTTI, or C++'s cast would yield null.
pub fn cast_by_name<Via>(
    object: &impl Inspect<Via>,
    name: &str,
) -> Result<NonNull<c_void>, RttiError> {
    let object = object.__object();
    let tree = Node::of(&object)?;
    let (source, source_class) = object.seen_as;
    let query = Query { source, source_class: source_class.name, target: name, instance: None };
    query.answer(&tree).and_then(|found| NonNull::new(found.cast_mut().cast())).ok_or_else(|| {
        let is_there = tree.list().iter().any(|base| is_same_name(&base.name, name));
        let (class, base) = (tree.name.clone(), name.into());
        match is_there || is_same_name(&class, name) {
            true => RttiError::Inaccessible { class, base },
            false => RttiError::NoBase { class, base },
        }
    })
}

/// The ABIs space template arguments differently.
#[inline]
pub(super) fn is_same_name(left: &str, right: &str) -> bool {
    let [left, right] = [left, right]
        .map(|name| name.trim_start_matches("::").bytes().filter(|&letter| letter != b' '));
    left.eq(right)
}

/// A subobject, from any form of RTTI.
struct Node {
    name: String,
    address: *const u8,
    bases: Vec<(Node, bool)>,
}

impl Node {
    #[inline]
    fn of(object: &Object<'_>) -> Result<Self, RttiError> {
        let &Object { class, top, seen_as: (address, _), .. } = object;
        match object.maker {
            // SAFETY: the object is alive, and of that class.
            Maker::Rust => return Ok(unsafe { Self::ours(class, top) }),
            Maker::Cpp(None) => return Err(RttiError::NoRtti { class: class.name.into() }),
            Maker::Cpp(Some(_)) => {}
        }
        // SAFETY: the object is alive.
        let vptr = unsafe { class.first_vptr().follow(address) };
        // SAFETY: it has a vptr there, whose RTTI gave its name.
        let record = unsafe { rtti::record_of(vptr) };
        Ok(match class.abi {
            Abi::Itanium => {
                // SAFETY: the record describes the complete object.
                let part = unsafe { itanium::Part::new(record, top) };
                Self::foreign(part, itanium::Part::type_name, class.abi)
            }
            Abi::Microsoft => {
                // SAFETY: the record describes the complete object.
                let part = unsafe { microsoft::Part::new(record, top) };
                Self::foreign(part, microsoft::Part::type_name, class.abi)
            }
        })
    }

    /// # Safety
    /// A `class` must be alive at `address`.
    #[inline]
    unsafe fn ours(class: &ClassInfo, address: *const u8) -> Self {
        let bases = class.bases.iter().map(|base| {
            // SAFETY: the caller's promise.
            let address = unsafe { base.route.follow(address) };
            // SAFETY: a base lives as long as its object.
            (unsafe { Self::ours(base.class, address) }, true)
        });
        Self { name: class.name.into(), address, bases: bases.collect() }
    }

    fn foreign<'a, P: Subobject>(part: P, name: fn(P) -> &'a CStr, abi: Abi) -> Self {
        let base = |(base, is_public)| (Self::foreign(base, name, abi), is_public);
        Self {
            name: readable(&name(part).to_string_lossy(), abi),
            address: part.address(),
            bases: part.bases().map(base).collect(),
        }
    }

    #[inline]
    fn list(&self) -> Vec<BaseClass> {
        let mut list = Vec::new();
        self.add_bases(self.address, 1, true, &mut list);
        list
    }

    #[inline]
    fn add_bases(&self, top: *const u8, depth: usize, so_far: bool, list: &mut Vec<BaseClass>) {
        for (base, is_public) in &self.bases {
            let offset = base.address.addr().wrapping_sub(top.addr()) as isize;
            let is_public = so_far && *is_public;
            list.push(BaseClass { name: base.name.clone(), offset, depth, is_public });
            base.add_bases(top, depth + 1, is_public, list);
        }
    }
}

impl Subobject for &Node {
    #[inline]
    fn address(self) -> *const u8 {
        self.address
    }

    #[inline]
    fn is(self, class: &ClassInfo) -> bool {
        is_same_name(class.name, &self.name)
    }

    #[inline]
    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        self.bases.iter().map(|(base, is_public)| (base, *is_public))
    }
}

impl Pattern<&Node> for &str {
    #[inline]
    fn matches(self, part: &Node) -> bool {
        is_same_name(self, &part.name)
    }
}
