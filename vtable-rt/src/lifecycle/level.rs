//! What the constructor and destructor of a class with virtual bases learn from the most derived
//! class, and the tables that tell them.

use crate::{
    Class,
    storage::{Storage, route::Route},
    tables::{Word, call::table_word, info::ClassInfo},
};
use core::{
    any::TypeId,
    ptr,
    sync::atomic::{AtomicPtr, Ordering},
};
use vtable_abi::{Abi, layout::Record};

/// Whether a class is being built or destroyed as a complete object, and if not, its VTT.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Level(*const Word);

impl Level {
    /// A complete object, or a base that has no virtual bases and so needs to know nothing.
    pub const COMPLETE: Self = Self(ptr::null());

    /// A base that was handed this VTT.
    ///
    /// # Safety
    /// It must be the VTT for that base of the object in question.
    #[inline(always)]
    pub unsafe fn from_vtt(vtt: *const Word) -> Self {
        // SAFETY: a VTT is not at null.
        unsafe { core::hint::assert_unchecked(!vtt.is_null()) };
        Self(vtt)
    }

    /// A `T` whose subclass C++ defines, in the Microsoft ABI. Its last `len` entries are for that.
    ///
    /// # Safety
    /// The VTT of `T` must have those entries.
    #[inline(always)]
    pub unsafe fn detached<T: Class>(len: usize) -> Self {
        Self::COMPLETE.of_base::<T>(T::VTT.len() - len)
    }

    /// The VTT to pass to C++.
    #[inline(always)]
    pub fn vtt(self) -> *const u8 {
        self.0.cast()
    }

    /// Whether the class builds and destroys its virtual bases.
    #[inline(always)]
    pub fn is_complete(self) -> bool {
        self.0.is_null()
    }

    /// The level of the base of a `T` whose VTT is at `start` in that of the `T`.
    #[inline(always)]
    pub(crate) fn of_base<T: Class>(self, start: usize) -> Self {
        let vtt = if self.is_complete() { T::VTT.as_ptr() } else { self.0 };
        // SAFETY: the part of a VTT for a base is that base's VTT.
        unsafe { Self::from_vtt(vtt.wrapping_add(start)) }
    }

    /// Points the vptr of a subobject at the table that the VTT has for it.
    ///
    /// # Safety
    /// The level must not be complete, `index` must be the subobject's entry, and `route` must be
    /// one that can be followed by now.
    #[inline(always)]
    pub unsafe fn set_vptr(self, object: *mut u8, route: Route, index: usize) {
        // SAFETY: the caller's promise.
        let vptr = unsafe { route.follow(object) }.cast::<Word>().cast_mut();
        // SAFETY: the VTT has that entry.
        let table = unsafe { *self.0.wrapping_add(index) };
        // SAFETY: the object is writable.
        unsafe { vptr.write_unaligned(table) }
    }

    /// Points an Itanium vptr that the VTT has no entry for at a copy of its table, if the VTT's
    /// tables have another RTTI record, as those of a C++ subclass do.
    ///
    /// # Safety
    /// The level must not be complete. `route` must lead to a vptr that has just been set to a table
    /// of `len` slots and no offsets, and `copy` must be for that table alone.
    pub unsafe fn match_record<const SLOTS: usize>(
        self,
        object: *mut u8,
        route: Route,
        copy: &'static TableCopy<SLOTS>,
        len: usize,
    ) {
        // SAFETY: the caller's promise.
        let vptr = unsafe { route.follow(object) };
        // SAFETY: a VTT starts with the level's first vptr.
        let record = unsafe { table_word(self.0.cast(), -1) };
        // SAFETY: the table has its two words of prefix, and `len` slots.
        let word = |index: isize| unsafe { table_word(vptr, index) };
        if word(-1) == record {
            return;
        }
        let words = [word(-2), record].into_iter().chain((0..len as isize).map(word));
        for (copied, word) in copy.prefix.iter().chain(&copy.slots).zip(words) {
            // Other threads may be calling through it, so only the first object writes.
            if copied.load(Ordering::Acquire) != word.cast_mut() {
                copied.store(word.cast_mut(), Ordering::Release);
            }
        }
        let start = ptr::from_ref(copy).cast::<Word>().wrapping_add(copy.prefix.len());
        // SAFETY: the object is writable.
        unsafe { vptr.cast::<*const Word>().cast_mut().write_unaligned(start) }
    }
}

/// Room for [`Level::match_record`] to copy a table to.
#[repr(C)]
pub struct TableCopy<const SLOTS: usize> {
    prefix: [AtomicPtr<()>; Abi::Itanium.table_prefix()],
    slots: [AtomicPtr<()>; SLOTS],
}

impl<const SLOTS: usize> TableCopy<SLOTS> {
    /// Not filled yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Self {
            prefix: [const { AtomicPtr::new(ptr::null_mut()) }; _],
            slots: [const { AtomicPtr::new(ptr::null_mut()) }; _],
        }
    }
}

/// Where the VTT of a base of `T` starts in that of `T`, if it has one.
pub(crate) const fn sub_vtt<T: Class>(subobject: usize) -> Option<usize> {
    let mut entries = T::SUB_VTTS;
    while let [(base, start), rest @ ..] = entries {
        if *base == subobject {
            return Some(*start);
        }
        entries = rest;
    }
    None
}

/// Stores how far a virtual base is from where a complete `T` would have it.
///
/// # Safety
/// `object` must be writable and have its vbptrs set, and that base must have a vtordisp.
#[inline(always)]
pub unsafe fn set_vtordisp<T: Storage, const BASE: usize>(object: *mut u8, level: Level) {
    let expected = object.wrapping_add(const { T::RECORD.offset_of(BASE) });
    let base = match level.is_complete() {
        true => expected,
        // SAFETY: the caller's promise.
        false => unsafe { const { Route::to(T::RECORD, BASE) }.follow(object) }.cast_mut(),
    };
    // SAFETY: the vtordisp precedes the base.
    unsafe {
        *base.cast::<i32>().wrapping_sub(1) = base.addr().wrapping_sub(expected.addr()) as i32
    }
}

/// A Microsoft vbtable of a complete object, for the vbptr that a `B` has at `subobject`.
/// `bases[0]` is that subobject.
pub const fn vbtable<B: Storage, const N: usize>(
    class: &Record<'_>,
    bases: [usize; N],
) -> [i32; N] {
    let vbptr = class.offset_of(bases[0]) + B::RECORD.metrics.vbptr;
    let (mut entries, mut index) = ([0; N], 0);
    while index < N {
        entries[index] = class.offset_of(bases[index]) as i32 - vbptr as i32;
        index += 1;
    }
    entries
}

/// Points a vbptr at its table.
///
/// # Safety
/// `subobject` must be writable and have its vbptr where the table says.
#[inline(always)]
pub unsafe fn set_vbptr(subobject: *mut u8, table: &'static [i32]) {
    // SAFETY: the caller's promise; entry 0 leads back from the vbptr.
    unsafe { *subobject.wrapping_offset(-table[0] as isize).cast() = table.as_ptr() }
}

/// The offset of every subobject in a complete object.
pub const fn offsets<const N: usize>(class: &Record<'_>) -> [usize; N] {
    let (mut offsets, mut index) = ([0; N], 0);
    while index < N {
        offsets[index] = class.offset_of(index);
        index += 1;
    }
    offsets
}

/// The numbers before an Itanium table: the word of its slot 0, and a list of subobjects. Those are
/// the one that counts as the top, the table's own, and all whose distances precede the offset-to-top.
///
/// Each takes two bytes, high first. rustc reads a string far quicker than an array, and stacked
/// diamonds have a hundred thousand of these.
type Prefix<'a> = (usize, &'a [u8]);

/// Fills in prefixes, given the [`offsets`] of the object.
pub const fn with_prefixes<const N: usize>(
    mut words: [Word; N],
    offsets: &[usize],
    mut prefixes: &[Prefix<'_>],
) -> [Word; N] {
    // A call costs a constant as much as twenty statements, so the loops have none.
    macro_rules! offset {
        ($high:ident $low:ident) => {
            offsets[*$high as usize * 256 + *$low as usize] as isize
        };
    }
    let fixed_words = Abi::Itanium.table_prefix();
    while let [(start, [top_high, top_low, high, low, targets @ ..]), rest @ ..] = prefixes {
        let (here, mut word, mut targets) = (offset!(high low), *start - fixed_words, targets);
        words[word] = Word((offset!(top_high top_low) - here) as *const ());
        while let [high, low, rest @ ..] = targets {
            word -= 1;
            words[word] = Word((offset!(high low) - here) as *const ());
            targets = rest;
        }
        prefixes = rest;
    }
    words
}

/// A construction table: a copy of a table of a base, with some slots changed.
type Copied<'a> = (
    // The word of its slot 0.
    usize,
    // What goes in slot -1.
    *const u8,
    // The class that has the original, and its words.
    (&'a ClassInfo, &'a [Word]),
    // The original's position there.
    usize,
    // What follows the table, if it is the first of a generic class.
    Option<&'static TypeId>,
    // The slots that differ.
    &'a [(usize, *const ())],
);

/// The construction tables, back to back, still without their prefixes.
pub const fn construction_tables<const N: usize>(mut tables: &[Copied<'_>]) -> [Word; N] {
    let mut words = [Word::NULL; N];
    while let [(start, rtti, (class, from), table, instance, changes), rest @ ..] = tables {
        let origin = &class.tables[*table];
        words[*start - 1] = Word(*rtti as *const ());
        origin.copy_slots(from, &mut words, *start);
        if let Some(instance) = instance {
            words[*start + origin.len] = Word(ptr::from_ref(*instance).cast());
        }
        let mut changes = *changes;
        while let [(slot, function), rest @ ..] = changes {
            words[*start + *slot] = Word(*function);
            changes = rest;
        }
        tables = rest;
    }
    words
}

/// A VTT. Each entry says whether it is among the own tables, and at which word.
pub const fn vtt<const N: usize>(
    own: &[Word],
    construction: &[Word],
    entries: [(bool, usize); N],
) -> [Word; N] {
    let (mut words, mut index) = ([Word::NULL; N], 0);
    while index < N {
        let (is_own, start) = entries[index];
        let tables = if is_own { own } else { construction };
        words[index] = Word(tables.as_ptr().wrapping_add(start) as *const ());
        index += 1;
    }
    words
}
