//! Puts a request to the bases of an object, whichever language made it.

use super::{
    ours::{Ours, is_same},
    request::Request,
    search::scan,
};
use crate::{
    rtti::{Foreign, Subobject},
    tables::info::ClassInfo,
};
use core::ptr;
use vtable_abi::Abi;

/// The target or null, in an object that C++ made.
#[inline(never)]
pub(super) fn walk_foreign<F: Foreign>(
    source: *const u8,
    request: &Request,
    object: F,
) -> *const u8 {
    let found = match &request.name {
        Some(name) => {
            let is_source = |part| request.about(source).is_source(part);
            scan(
                object,
                request.expected(source),
                #[inline(always)]
                move |part| part.is_called(name),
                is_source,
            )
        }
        None => None,
    };
    let found = found.unwrap_or_else(|| search(source, request, object));
    if may_coincide::<F>(request) && object.repeats(request.target) { ptr::null() } else { found }
}

/// The same in one that Rust made.
///
/// # Safety
/// The most derived object at `top` must be of that `class`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn walk_ours<F: Foreign>(
    source: *const u8,
    request: &Request,
    class: &'static ClassInfo,
    top: *const u8,
) -> *const u8 {
    if may_coincide::<F>(request) && occurrences(class, request.target) > 1 {
        return ptr::null();
    }
    // SAFETY: the caller's promise.
    let whole = unsafe { Ours::whole(class, top, request) };
    // SAFETY: as above.
    let object = unsafe { Ours::at(&whole, top) };
    request.about(source).expecting(object, request.expected(source)).unwrap_or(ptr::null())
}

#[inline(never)]
fn search<P: Subobject>(source: *const u8, request: &Request, object: P) -> *const u8 {
    request.about(source).expecting(object, request.expected(source)).unwrap_or(ptr::null())
}

/// Microsoft can put two empty bases of one class at one address, where a walk takes them for one.
/// A target without a vptr is never around the source, so a second one is always too many.
#[inline(always)]
fn may_coincide<F: Foreign>(request: &Request) -> bool {
    matches!(F::ABI, Abi::Microsoft)
        && request.target.tables.is_empty()
        && request.instance.is_none()
        && occurrences(request.source, request.target) == 0
}

/// How many subobjects of class `target` a `class` has.
#[inline]
fn occurrences(class: &ClassInfo, target: &ClassInfo) -> usize {
    #[inline]
    fn outside_virtual_bases(class: &ClassInfo, target: &ClassInfo) -> usize {
        let bases = class.bases.iter().filter(|base| !base.route.is_virtual());
        let below: usize = bases.map(|base| outside_virtual_bases(base.class, target)).sum();
        below + usize::from(is_same(class, target))
    }
    let roots = class.virtual_bases.iter().map(|base| base.class).chain([class]);
    roots.map(|root| outside_virtual_bases(root, target)).sum()
}
