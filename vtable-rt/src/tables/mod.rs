//! Builds a class's tables at compile time, from its bases' tables and its own functions.

pub(crate) mod call;
pub(crate) mod covariance;
pub(crate) mod info;
pub(crate) mod thunk;

use crate::{partial::numbers::SlotNumber, storage::route::Route};
use call::table_word;
use core::{any::TypeId, ptr};
use info::ClassInfo;
use thunk::Adjustment;
use vtable_abi::Abi;

/// One word of a table.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(pub(crate) *const ());

// SAFETY: a word is never written and points only to code or static data.
unsafe impl Sync for Word {}
// SAFETY: as above.
unsafe impl Send for Word {}

impl Word {
    /// No function.
    pub const NULL: Self = Self(ptr::null());

    /// The function that it points to.
    pub const fn function(self) -> *const () {
        self.0
    }
}

/// How a table differs from the base's table that it extends.
pub struct TableInfo {
    /// The position of slot 0 among all the class's words.
    pub start: usize,
    /// The number of slots.
    pub len: usize,
    /// The number of vbase and vcall offsets before it.
    pub offsets: u32,
    /// The way to its vptr.
    pub route: Route,
    /// The `ClassInfo::base` and the table of it that fills the other slots.
    pub origin: Option<(u16, u16)>,
    /// The slots that this class fills, each a packed `OwnSlot`.
    pub own: &'static [u32],
    /// The names of their methods, back to back. A pointer for each would cost a relocation.
    pub names: &'static str,
    /// Those of them that adjust `this`, or that run a base's method.
    pub thunks: &'static [OwnThunk],
}

impl TableInfo {
    /// Copies its slots from among its class's words.
    pub(crate) const fn copy_slots(&self, from: &[Word], to: &mut [Word], start: usize) {
        // Slicing would take a constant some sixty calls.
        let mut slot = 0;
        while slot < self.len {
            to[start + slot] = from[self.start + slot];
            slot += 1;
        }
    }
}

/// The position of a slot among [`TableInfo::own`], the class of its method, the way to that
/// class, and where in it the method takes `this`.
pub struct OwnThunk(pub u32, pub &'static str, pub Adjustment, pub usize);

/// Lays the tables out back to back, as Itanium does. `bases` has the words of each
/// `ClassInfo::base`, `rtti` an entry for each table and `functions` one for each own slot. The
/// `instance` of a generic class goes after the first table.
pub const fn assemble<const WORDS: usize>(
    class: &ClassInfo,
    bases: &[&[Word]],
    rtti: &[*const u8],
    mut functions: &[*const ()],
    instance: Option<&'static TypeId>,
) -> [Word; WORDS] {
    let mut words = [Word::NULL; WORDS];
    let mut index = 0;
    while index < class.tables.len() {
        let table = &class.tables[index];
        let start = table.start;
        words[start - 1] = Word(rtti[index].cast());
        if matches!(class.abi, Abi::Itanium) {
            words[start - 2] = Word(-(table.route.offset as isize) as *const ());
        }
        if let Some((base, inherited)) = table.origin {
            let inherited = &class.base(base).class.tables[inherited as usize];
            inherited.copy_slots(bases[base as usize], &mut words, start);
        }
        let mut own = table.own;
        while let ([slot, more_slots @ ..], [function, more_functions @ ..]) = (own, functions) {
            words[start + *slot as u16 as usize] = Word(*function);
            (own, functions) = (more_slots, more_functions);
        }
        index += 1;
    }
    if let (Some(instance), [first, ..]) = (instance, class.tables) {
        words[first.start + first.len] = Word(ptr::from_ref(instance).cast());
    }
    words
}

/// Reads back the `instance` that [`assemble`] stored.
///
/// # Safety
/// `object` must be a live object whose dynamic class is `class`, a generic cast target, and `end`
/// its [`ClassInfo::table_end`] for the first table.
#[inline]
pub(crate) unsafe fn instance_of(
    object: *const u8,
    class: &ClassInfo,
    end: Option<SlotNumber>,
) -> Option<&'static TypeId> {
    let first = class.tables.first()?;
    // SAFETY: the object is alive.
    let subobject = unsafe { first.route.follow(object) };
    // SAFETY: such a class has the word after its first table.
    let word = unsafe { table_word(subobject, end?.get() as isize) };
    // SAFETY: the word was made from a `&'static TypeId`.
    unsafe { word.cast::<TypeId>().as_ref() }
}

/// Points a vptr of `object` to word `start` of `tables`.
///
/// # Safety
/// `object` must be writable and have a vptr where `route` leads by now, and `tables` must have that table.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn set_vptr(object: *mut u8, route: Route, tables: &'static [Word], start: usize) {
    // SAFETY: the caller promises that the vptr is within the object.
    let vptr = unsafe { route.follow(object) }.cast::<*const Word>().cast_mut();
    // SAFETY: the caller promises that it is writable.
    unsafe { vptr.write_unaligned(tables.as_ptr().wrapping_add(start)) }
}
