//! `upcast` and `dynamic_cast`.

#[cfg(all(feature = "std", not(target_vendor = "apple")))]
mod cache;
mod object;
mod ours;
mod request;
pub(crate) mod search;
#[cfg(all(feature = "std", not(target_vendor = "apple")))]
mod way;

use crate::{
    CastTarget, Class, Polymorphic, Upcast,
    rtti::{self, Foreign, itanium, microsoft},
    storage::route::Route,
    tables::call::vptr,
};
use core::{hint::cold_path, ptr};
use object::{walk_foreign, walk_ours};
use request::{Request, Site};
use vtable_abi::Abi;

/// The casts, as methods of every class.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class] struct Draw {}
/// # #[methods] impl Draw { #[virt] fn draw(&self) {} }
/// # #[class] struct Save {}
/// # #[methods] impl Save { #[virt] fn save(&self) {} }
/// #[class]
/// struct Document {
///     #[base]
///     draw: Draw,
///     #[base]
///     save: Save,
/// }
/// # #[methods] impl Document {}
///
/// stack!(let document = ctor!(Document { draw: ctor!(Draw {}), save: ctor!(Save {}) }));
/// let save = document.upcast::<Save>();
/// assert!(std::ptr::eq(save.dynamic_cast::<Document>().unwrap(), document));
/// assert!(std::ptr::eq(save.dynamic_cast::<Draw>().unwrap(), &*document.draw));
/// ```
pub trait Cast: Class {
    /// This object's one base of class `B`, at any depth.
    #[inline(always)]
    fn upcast<B>(&self) -> &B
    where
        Self: Upcast<B>,
    {
        // SAFETY: `self` is alive.
        let base = unsafe { upcast_raw(self) };
        // SAFETY: a base lives as long as its object.
        unsafe { &*base }
    }

    /// The `T` of the object that this is part of, down or across, by the rules of C++.
    ///
    /// A class defined in Rust is matched by identity and an `extern` class by its C++ name. In a
    /// constructor or destructor, the object ends at that level.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn dynamic_cast<T: CastTarget>(&self) -> Option<&T>
    where
        Self: Polymorphic,
    {
        let (source, site) = (self as *const Self as *const u8, const { &Site::new::<Self, T>() });
        let found = if const { matches!(Self::INFO.abi, Abi::Itanium) } {
            // SAFETY: `self` is alive and has a vptr of that ABI.
            unsafe { find::<itanium::Part>(source, site) }
        } else {
            // SAFETY: as above.
            unsafe { find::<microsoft::Part>(source, site) }
        };
        // SAFETY: a `T` is alive there for as long as `self` is, and has no lifetime to get wrong.
        unsafe { core::mem::transmute::<*const u8, Option<&T>>(found) }
    }
}

impl<T: Class> Cast for T {}

/// # Safety
/// `object` must point to a live `T`.
#[inline(always)]
pub(crate) unsafe fn upcast_raw<T: Upcast<B>, B>(object: *const T) -> *const B {
    // SAFETY: the caller's promise.
    unsafe { const { Route::of::<T>(T::SUBOBJECT) }.follow(object.cast()) }.cast()
}

/// The target or null: from the vptr alone, from the cache, or from the object's RTTI.
///
/// A debug build has one copy of this. An optimised one folds the `site` into each cast.
///
/// # Safety
/// `source` must be a live object of the site's source class, and `F` the RTTI of its ABI.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn find<F: Foreign>(source: *const u8, site: &'static Site) -> *const u8 {
    // SAFETY: the source is alive.
    let holder = unsafe { site.to_vptr.follow(source) };
    // SAFETY: the source is polymorphic.
    let table = unsafe { vptr(holder) };
    if let Some((own, offset)) = site.own_table
        && table.cast() == own
    {
        // SAFETY: only the subobject that far into a target points to this table.
        return unsafe { holder.sub(offset) };
    }
    #[cfg(all(feature = "std", not(target_vendor = "apple")))]
    // SAFETY: the caller's promise.
    if let Some(found) = unsafe { cache::recall::<F>(source, holder, table.addr(), site.request) } {
        return found;
    }
    // SAFETY: the caller's promise.
    match unsafe { by_name::<F>(source, table, site) } {
        Some(found) => found,
        // SAFETY: as above.
        None => unsafe { look_up::<F>(source, site.request) },
    }
}

/// The target or null, if the target is a name and C++ made the object in the Itanium ABI. The usual
/// case, where that is the object's own name, takes no call.
///
/// # Safety
/// As for [`find`], and `table` must have been read from the source's vptr.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn by_name<F: Foreign>(
    source: *const u8,
    table: *const *const (),
    site: &Site,
) -> Option<*const u8> {
    let (Abi::Itanium, Some(name)) = (F::ABI, &site.request.name) else { return None };
    // SAFETY: the variable stands for the vptr.
    let record = unsafe { rtti::record_of((&raw const table).cast()) };
    // SAFETY: a record from a table.
    if rtti::pair_of(record) == 0 || unsafe { rtti::our_class(record) }.is_some() {
        return None;
    }
    // SAFETY: the record is that of the source.
    let top = unsafe { rtti::top_of(source, record, F::ABI) };
    // SAFETY: the record describes the complete object.
    let object = unsafe { F::at(record, top) };
    if let Some(route) = site.to_source
        && object.is_called(name)
        // SAFETY: the object is a target. It may have another source, which is private.
        && unsafe { route.follow(top) } == source
    {
        return Some(top);
    }
    Some(walk_foreign(source, site.request, object))
}

/// The subobject of `source` that starts with its first vptr.
///
/// # Safety
/// As for [`find`].
#[inline(always)]
unsafe fn holder_of<F: Foreign>(source: *const u8, request: &Request) -> *const u8 {
    match F::ABI {
        Abi::Itanium => source,
        // SAFETY: the source is alive.
        Abi::Microsoft => unsafe { request.source.first_vptr().follow(source) },
    }
}

/// The target or null, by a walk of the object.
///
/// # Safety
/// As for [`find`].
#[inline(never)]
unsafe fn look_up<F: Foreign>(source: *const u8, request: &Request) -> *const u8 {
    // SAFETY: the caller's promise.
    let holder = unsafe { holder_of::<F>(source, request) };
    // SAFETY: the holder starts with a vptr.
    let record = unsafe { rtti::record_if_any(holder, F::ABI) };
    if rtti::pair_of(record) == 0 {
        cold_path();
        return ptr::null();
    }
    // SAFETY: the record is that of the holder.
    let top = || unsafe { rtti::top_of(holder, record, F::ABI) };
    // SAFETY: a record from a table.
    match unsafe { rtti::our_class(record) } {
        // SAFETY: an object of that class is alive there.
        Some(class) => unsafe { walk_ours::<F>(source, request, class, top()) },
        None if !request.target.is_known_to_cpp() => ptr::null(),
        // SAFETY: the record describes the complete object.
        None => walk_foreign(source, request, unsafe { F::at(record, top()) }),
    }
}
