//! What is known of a cast before it runs.

use super::search::Query;
use crate::{
    Class,
    rtti::name::Name,
    storage::route::Route,
    tables::{Word, info::ClassInfo},
};
use core::any::TypeId;
use vtable_abi::Abi;

/// What a cast asks, whatever the object. The cache knows it by its address.
pub(super) struct Request {
    pub(super) source: &'static ClassInfo,
    pub(super) target: &'static ClassInfo,
    /// Given only for a generic target.
    pub(super) instance: Option<&'static TypeId>,
    /// Given only for a target that is matched by name alone.
    pub(super) name: Option<Name>,
    /// Where the target has the source as a non-virtual base, or else farther than any object ends.
    source_offset: usize,
}

impl Request {
    #[inline(always)]
    pub(super) fn about(&self, source: *const u8) -> Query<&'static ClassInfo> {
        Query { source, source_class: self.source, target: self.target, instance: self.instance }
    }

    /// A target at this address has the source as a public base, and so is the answer.
    #[inline(always)]
    pub(super) fn expected(&self, source: *const u8) -> *const u8 {
        source.wrapping_sub(self.source_offset)
    }
}

/// A request, and its shortcuts. An optimised program keeps only the request.
pub(super) struct Site {
    pub(super) request: &'static Request,
    /// From the source to its first vptr.
    pub(super) to_vptr: Route,
    /// From the target to the source, if that is among its bases.
    pub(super) to_source: Option<Route>,
    /// What that vptr holds in a complete target, and its offset there.
    ///
    /// A match proves that the object is a target, and a mismatch proves nothing, so it does not
    /// matter that keys can collide or that a generic class has several copies of its tables.
    pub(super) own_table: Option<(*const Word, usize)>,
}

impl Site {
    pub(super) const fn new<Source: Class, T: Class>() -> Self {
        let (source, target) = (Source::INFO, T::INFO);
        let (to_vptr, to_source) = (source.first_vptr(), route_to_key(target, source.key));
        Self {
            request: const {
                &Request {
                    source: Source::INFO,
                    target: T::INFO,
                    instance: T::INSTANCE,
                    name: match (T::INFO.cpp_type_name, T::INSTANCE) {
                        (Some(name), None) => Some(Name::new(name)),
                        _ => None,
                    },
                    source_offset: match offset_of_key(T::INFO, Source::INFO.key) {
                        Some(offset) => offset,
                        None => isize::MIN as usize,
                    },
                }
            },
            to_vptr,
            to_source,
            // The tables of a class that C++ defines refer to symbols that a cast should not need.
            own_table: match (to_source, target.cpp_type_name) {
                (Some(route), None) => table_at::<T>(route.complete_offset(T::RECORD)),
                _ => None,
            },
        }
    }
}

/// What the vptr at `offset` in a complete `T` holds, if only a complete `T` has it there.
const fn table_at<T: Class>(offset: usize) -> Option<(*const Word, usize)> {
    let mut tables = T::INFO.tables;
    while let [table, rest @ ..] = tables {
        // Microsoft's bases under construction put their own tables in displaced virtual bases.
        let is_proof = !table.route.is_virtual() || matches!(T::INFO.abi, Abi::Itanium);
        if is_proof && table.route.complete_offset(T::RECORD) == offset {
            return Some((T::TABLES.as_ptr().wrapping_add(table.start), offset));
        }
        tables = rest;
    }
    None
}

/// The way to the first subobject of `class` that has `key`.
#[inline]
const fn route_to_key(class: &ClassInfo, key: u32) -> Option<Route> {
    let (mut part, mut route, mut bases) = (class, Route::HERE, class.virtual_bases);
    loop {
        if let Some(offset) = offset_of_key(part, key) {
            return Some(Route { offset: route.offset + offset, ..route });
        }
        let [base, rest @ ..] = bases else { return None };
        (part, route, bases) = (base.class, base.route, rest);
    }
}

/// Its offset, among a class and its non-virtual bases.
#[inline]
const fn offset_of_key(class: &ClassInfo, key: u32) -> Option<usize> {
    if class.key == key {
        return Some(0);
    }
    let mut bases = class.bases;
    while let [base, rest @ ..] = bases {
        if !base.route.is_virtual()
            && let Some(offset) = offset_of_key(base.class, key)
        {
            return Some(base.route.offset + offset);
        }
        bases = rest;
    }
    None
}
