//! A hash table per class, built at compile time, from each of its classes to that subobject.
//!
//! A lookup reads one bucket. The multiplier is chosen so that no two classes share one; a class
//! that occurs twice always does, and casts to it search the object instead.

use crate::info::{BaseInfo, ClassInfo};
use core::{hint::cold_path, ptr};

/// Multipliers to try before leaving some buckets shared.
const ATTEMPTS: u32 = 200;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bucket {
    /// Null if no class or several hash to it. One byte past the class if it is in a virtual base.
    class: *const ClassInfo,
    /// The class's offset, below the number of its virtual base if any; else `ABSENT` or `SHARED`.
    offset: usize,
}

// SAFETY: a bucket is never written, and its pointer is only compared.
unsafe impl Sync for Bucket {}

const ABSENT: usize = usize::MAX - 1;
const SHARED: usize = usize::MAX;
/// Leaves room for the number of any virtual base.
const OFFSET_BITS: u32 = usize::BITS - 13;

/// The table. `Buckets` is an array whose length comes from [`buckets`].
#[repr(C)]
pub struct CastIndex<Buckets: ?Sized = [Bucket]> {
    multiplier: u32,
    /// Selects a bucket's offset in bytes.
    mask: u32,
    /// Whether any bucket is `SHARED` or in a virtual base. Testing this spares most failing casts
    /// a load.
    has_special: bool,
    buckets: Buckets,
}

pub(super) enum Lookup {
    At(usize),
    InVirtualBase(usize, usize),
    Absent,
    /// The bucket belongs to a different class.
    Other,
    Shared,
}

/// How many buckets give `classes` a good chance of one each within `ATTEMPTS`.
pub const fn buckets(classes: usize) -> usize {
    let spread = if classes < 48 { classes.div_ceil(6) } else { 8 };
    (classes * spread).next_power_of_two()
}

#[inline(always)]
const fn byte_offset(key: u32, multiplier: u32, mask: u32) -> usize {
    ((key.wrapping_mul(multiplier) >> 12) & mask) as usize
}

impl<const N: usize> CastIndex<[Bucket; N]> {
    /// The index of the class at `class`, which may not be read yet.
    pub const fn new(
        class: *const ClassInfo,
        key: u32,
        bases: &[BaseInfo],
        virtual_bases: &[BaseInfo],
    ) -> Self {
        let mut multiplier: u32 = 0x9e37_79b1;
        let mut attempt = 1;
        loop {
            let mask = ((N - 1) * size_of::<Bucket>()) as u32;
            let empty = Bucket { class: ptr::null(), offset: ABSENT };
            let mut builder = Builder {
                index: Self { multiplier, mask, has_special: false, buckets: [empty; N] },
                keys: [0; N],
                is_last: attempt == ATTEMPTS,
                virtual_base: None,
            };
            let (mut fits, mut number) = (builder.insert(class, key, 0, bases), 0);
            while fits && number < virtual_bases.len() {
                let base = virtual_bases[number].class;
                builder.virtual_base = Some(number);
                fits = builder.insert(base, base.key, 0, base.bases);
                number += 1;
            }
            if fits {
                return builder.index;
            }
            multiplier = multiplier.wrapping_mul(0x2c92_77b5).wrapping_add(0x6c07_8966);
            attempt += 1;
        }
    }
}

struct Builder<const N: usize> {
    index: CastIndex<[Bucket; N]>,
    keys: [u32; N],
    is_last: bool,
    /// The one that is being added.
    virtual_base: Option<usize>,
}

impl<const N: usize> Builder<N> {
    /// Adds a subobject and its non-virtual bases. Gives up at a clash that another multiplier
    /// could avoid.
    const fn insert(
        &mut self,
        class: *const ClassInfo,
        key: u32,
        offset: usize,
        mut bases: &[BaseInfo],
    ) -> bool {
        let at = byte_offset(key, self.index.multiplier, self.index.mask) / size_of::<Bucket>();
        let is_free = self.index.buckets[at].offset == ABSENT;
        self.index.has_special |= !is_free || self.virtual_base.is_some();
        self.index.buckets[at] = match self.virtual_base {
            None if is_free => Bucket { class, offset },
            Some(base) if is_free && offset >> OFFSET_BITS == 0 => {
                Bucket { class: class.wrapping_byte_add(1), offset: base << OFFSET_BITS | offset }
            }
            _ if is_free || self.keys[at] == key || self.is_last => {
                Bucket { class: ptr::null(), offset: SHARED }
            }
            _ => return false,
        };
        self.keys[at] = key;
        while let [base, rest @ ..] = bases {
            if !base.route.is_virtual()
                && !self.insert(
                    base.class,
                    base.class.key,
                    offset + base.route.offset,
                    base.class.bases,
                )
            {
                return false;
            }
            bases = rest;
        }
        true
    }
}

impl CastIndex {
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn lookup(&self, class: *const ClassInfo, key: u32) -> Lookup {
        let bucket =
            self.buckets.as_ptr().wrapping_byte_add(byte_offset(key, self.multiplier, self.mask));
        // SAFETY: the mask keeps the offset to a whole bucket of the array.
        let bucket = unsafe { &*bucket };
        if bucket.class == class {
            return Lookup::At(bucket.offset);
        }
        if self.has_special {
            cold_path();
            if bucket.class == class.wrapping_byte_add(1) {
                let (base, mask) = (bucket.offset >> OFFSET_BITS, (1 << OFFSET_BITS) - 1);
                return Lookup::InVirtualBase(base, bucket.offset & mask);
            }
            if bucket.offset == SHARED {
                return Lookup::Shared;
            }
        }
        if bucket.offset == ABSENT { Lookup::Absent } else { Lookup::Other }
    }
}
