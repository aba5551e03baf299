//! `upcast` and `dynamic_cast`.

#[cfg(all(feature = "std", target_os = "linux"))]
mod cache;
pub(crate) mod index;
mod scan;
pub(crate) mod search;

use crate::{
    CastTarget, Class, Polymorphic, Upcast,
    call::vptr,
    info::ClassInfo,
    route::Route,
    rtti,
    tables::{Word, instance_of},
};
#[cfg(all(feature = "std", target_os = "linux"))]
use cache::recall as search_itanium;
use core::{
    hint::cold_path,
    ptr::{self, NonNull},
};
use search::Request;
#[cfg(not(all(feature = "std", target_os = "linux")))]
use search::search_itanium;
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
    #[inline]
    fn dynamic_cast<T: CastTarget>(&self) -> Option<&T>
    where
        Self: Polymorphic,
    {
        // SAFETY: `self` is alive and has a vptr.
        let found = unsafe { find::<Self, T>(ptr::from_ref(self).cast()) }?;
        // SAFETY: a `T` is alive there for as long as `self` is, and has no lifetime to get wrong.
        Some(unsafe { found.cast().as_ref() })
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

/// Answers from the vptr alone if it can, then from the dynamic class's index, and else searches.
#[inline(always)]
unsafe fn find<Source: Class, T: CastTarget>(source: *const u8) -> Option<NonNull<u8>> {
    // SAFETY: the caller promises a live, polymorphic `Source`.
    let search = || unsafe { search_object::<Source, T>(source) };
    // SAFETY: used only for addresses within the object.
    let found = |address: *const u8| Some(unsafe { NonNull::new_unchecked(address.cast_mut()) });
    // SAFETY: the source is alive.
    let source = unsafe { const { Source::INFO.first_vptr() }.follow(source) };
    if let Some((table, offset)) = const { likely_table::<Source, T>() }
        // SAFETY: the source is polymorphic.
        && unsafe { vptr(source) }.cast() == table
    {
        // SAFETY: only the subobject that far into a `T` points to this table.
        return found(unsafe { source.sub(offset) });
    }
    let (abi, key) = const { (Source::INFO.abi, T::INFO.key) };
    // SAFETY: the source is polymorphic.
    let record = unsafe { rtti::record_if_any(source, abi) };
    if rtti::pair_of(record) == 0 {
        cold_path();
        return None;
    }
    // SAFETY: a record from a table.
    let Some(class) = (unsafe { rtti::our_class(record) }) else {
        cold_path();
        return if const { T::INFO.is_known_to_cpp() } { search() } else { None };
    };
    // SAFETY: `record` came from the table of `source`.
    let top = || unsafe { rtti::top_of(source, record, abi) };
    let bucket = class.casts.bucket(key);
    if const { T::INSTANCE.is_some() } {
        if ptr::eq(class, T::INFO) {
            let end = const { T::INFO.table_end(0) };
            // SAFETY: the dynamic class is a generic cast target.
            return found(top())
                .filter(|_| unsafe { instance_of(top(), class, end) } == T::INSTANCE);
        }
    } else if let Some(offset) = bucket.offset_of(T::INFO) {
        // SAFETY: the index has the offset of the only `T` in the object.
        return found(unsafe { top().add(offset) });
    }
    if bucket.rules_out(key) {
        return None;
    }
    // SAFETY: the bucket is the dynamic class's, which has the ABI of its bases.
    match unsafe { bucket.route_to(T::INFO, class, abi) } {
        // SAFETY: the index has the way to the only `T` in the object.
        Some(route) if const { T::INSTANCE.is_none() } => found(unsafe { route.follow(top()) }),
        // The target is repeated, generic, or another declaration of the same C++ class.
        _ => {
            cold_path();
            search()
        }
    }
}

#[inline(always)]
unsafe fn search_object<Source: Class, T: CastTarget>(source: *const u8) -> Option<NonNull<u8>> {
    let request = const {
        &Request {
            source: Source::INFO,
            target: T::INFO,
            instance: T::INSTANCE,
            source_offset: offset_of_key(T::INFO, Source::INFO.key),
        }
    };
    let search = match const { Source::INFO.abi } {
        Abi::Itanium => search_itanium,
        Abi::Microsoft => search::search,
    };
    // SAFETY: the caller promises a live `Source` whose table has RTTI.
    NonNull::new(unsafe { search(source, request) }.cast_mut())
}

/// What the vptr of the `Source` in a complete `T` holds, and that subobject's offset.
///
/// A match proves that the object is a `T`, and a mismatch proves nothing, so it does not matter
/// that keys can collide or that a generic class has several copies of its tables.
const fn likely_table<Source: Class, T: Class>() -> Option<(*const Word, usize)> {
    // The tables of a class that C++ defines refer to symbols that a cast should not need.
    if T::INFO.cpp_type_name.is_some() {
        return None;
    }
    let Some(offset) = offset_in::<T>(Source::INFO.key) else { return None };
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

/// The offset in a complete `T` of the first subobject that has `key`.
const fn offset_in<T: Class>(key: u32) -> Option<usize> {
    let (mut found, mut bases) = (offset_of_key(T::INFO, key), T::INFO.virtual_bases);
    while let (None, [base, rest @ ..]) = (found, bases) {
        if let Some(offset) = offset_of_key(base.class, key) {
            found = Some(base.route.complete_offset(T::RECORD) + offset);
        }
        bases = rest;
    }
    found
}

/// The same among a class and its non-virtual bases.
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
