//! A hash table per class, built at compile time, from each of its classes to that subobject.
//!
//! A lookup reads one bucket. The macros choose a hash by which no two classes share one; a class
//! that occurs twice always does, and casts to it search the object instead.

use crate::{
    info::{BaseInfo, ClassInfo},
    route::Route,
};
use core::ptr;
use vtable_abi::cast_hash::{BUCKET_SIZE, CastHash};

/// Where the classes that hash to it lie.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Bucket {
    /// Null if no class or several hash to it. One byte past the class if it is in a virtual base.
    class: *const ClassInfo,
    place: Place,
    /// The bits that no key of those classes has, which rule out nearly every other key.
    foreign_bits: u32,
}

const _: () = assert!(size_of::<Bucket>() == BUCKET_SIZE);

#[derive(Clone, Copy)]
#[repr(C)]
union Place {
    offset: u32,
    /// The `entry` and `offset` of a [`Route`].
    in_virtual_base: (i16, u16),
}

/// The table.
#[expect(dead_code, reason = "casts no longer read it")]
pub struct CastIndex {
    hash: CastHash,
    buckets: *const Bucket,
}

// SAFETY: the buckets are never written, and their pointers are only compared.
unsafe impl Sync for CastIndex {}

/// The buckets of the class at `class`, which may not be read yet.
pub const fn buckets<const N: usize>(
    multiplier: u32,
    class: *const ClassInfo,
    key: u32,
    bases: &[BaseInfo],
    mut virtual_bases: &[BaseInfo],
) -> [Bucket; N] {
    let empty = Bucket { class: ptr::null(), place: Place { offset: 0 }, foreign_bits: !0 };
    let (hash, mut buckets) = (CastHash::new(multiplier, N), [empty; N]);
    insert(&mut buckets, hash, (class, key, bases), Route::HERE);
    while let [BaseInfo { class, route, .. }, rest @ ..] = virtual_bases {
        insert(&mut buckets, hash, (*class, class.key, class.bases), *route);
        virtual_bases = rest;
    }
    buckets
}

/// Adds a subobject and its non-virtual bases.
#[inline]
const fn insert(
    buckets: &mut [Bucket],
    hash: CastHash,
    (class, key, mut bases): (*const ClassInfo, u32, &[BaseInfo]),
    route: Route,
) {
    let (bucket, Route { entry, offset, .. }) =
        (&mut buckets[hash.offset(key) / BUCKET_SIZE], route);
    let is_free = bucket.foreign_bits == !0;
    bucket.foreign_bits &= !marked(key);
    bucket.class = ptr::null();
    if is_free && entry == 0 && offset <= u32::MAX as usize {
        (bucket.class, bucket.place.offset) = (class, offset as u32);
    } else if is_free && entry as i16 as i32 == entry && offset <= u16::MAX as usize {
        bucket.class = class.wrapping_byte_add(1);
        bucket.place.in_virtual_base = (entry as i16, offset as u16);
    }
    while let [BaseInfo { class, route: step, .. }, rest @ ..] = bases {
        if !step.is_virtual() {
            let route = Route { offset: offset + step.offset, ..route };
            insert(buckets, hash, (*class, class.key, class.bases), route);
        }
        bases = rest;
    }
}

/// Gives every key a bit, by which a full bucket differs from an empty one.
#[inline(always)]
const fn marked(key: u32) -> u32 {
    key | 1
}

impl CastIndex {
    /// Takes the [`buckets`] that were made with this `multiplier`.
    pub const fn new(multiplier: u32, buckets: &'static [Bucket]) -> Self {
        Self { hash: CastHash::new(multiplier, buckets.len()), buckets: buckets.as_ptr() }
    }
}
