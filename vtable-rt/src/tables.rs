//! Builds a class's tables at compile time, from its bases' tables and its own functions.

use crate::{call::table_word, info::ClassInfo};
use core::{any::TypeId, ptr};
use vtable_abi::Abi;

/// One word of a table.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(*const ());

// SAFETY: a word is never written and points only to code or static data.
unsafe impl Sync for Word {}

/// How a table differs from the base's table that it extends.
pub struct TableInfo {
    /// The position of slot 0 among all the class's words.
    pub start: u32,
    /// The number of slots.
    pub len: u32,
    /// The direct base and the table of it that fills the other slots.
    pub origin: Option<(u16, u16)>,
    /// The slots that this class fills.
    pub own: &'static [OwnSlot],
}

/// A slot's index, method name and kind, and the table at whose vptr the method takes `this`.
pub struct OwnSlot(pub u32, pub &'static str, pub SlotKind, pub u16);

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotKind {
    /// A method with a body.
    Method,
    /// A pure method: calling it aborts.
    Pure,
    /// Itanium: destroys the object.
    CompleteDestructor,
    /// Itanium: destroys the object and frees it.
    DeletingDestructor,
    /// Microsoft: destroys the object, and frees it if bit 0 of its argument is set.
    ScalarDeletingDestructor,
}

/// Lays the tables out back to back, as Itanium does. `rtti` has an entry for each table and
/// `functions` for each own slot. The `instance` of a generic class goes after the last table.
pub const fn assemble<const WORDS: usize>(
    class: &ClassInfo,
    bases: &[&[Word]],
    rtti: &[*const u8],
    mut functions: &[*const ()],
    instance: Option<&'static TypeId>,
) -> [Word; WORDS] {
    let mut words = [Word(ptr::null()); WORDS];
    let mut index = 0;
    while index < class.tables.len() {
        let table = &class.tables[index];
        let start = table.start as usize;
        words[start - 1] = Word(rtti[index].cast());
        if matches!(class.abi, Abi::Itanium) {
            words[start - 2] =
                Word(ptr::without_provenance(class.vptr_offset(index).wrapping_neg()));
        }
        if let Some((base, inherited)) = table.origin {
            let inherited = &class.bases[base as usize].class.tables[inherited as usize];
            let from = bases[base as usize]
                .split_at(inherited.start as usize)
                .1
                .split_at(inherited.len as usize)
                .0;
            words.split_at_mut(start).1.split_at_mut(from.len()).0.copy_from_slice(from);
        }
        let mut own = table.own;
        while let ([OwnSlot(slot, ..), more_slots @ ..], [function, more_functions @ ..]) =
            (own, functions)
        {
            words[start + *slot as usize] = Word(*function);
            (own, functions) = (more_slots, more_functions);
        }
        index += 1;
    }
    if let Some(instance) = instance {
        words[WORDS - 1] = Word(ptr::from_ref(instance).cast());
    }
    words
}

/// Reads back the `instance` that [`assemble`] stored.
///
/// # Safety
/// `object` must be a live object whose dynamic class is `class`, a generic cast target.
#[inline]
pub(crate) unsafe fn instance_of(object: *const u8, class: &ClassInfo) -> Option<&'static TypeId> {
    let (first, last) = (class.tables.first()?, class.tables.last()?);
    // SAFETY: such a class has the word after its last table.
    let word = unsafe { table_word(object, (last.start + last.len - first.start) as isize) };
    // SAFETY: the word was made from a `&'static TypeId`.
    unsafe { word.cast::<TypeId>().as_ref() }
}

/// Points the vptr at `offset` in `object` to word `start` of `tables`.
///
/// # Safety
/// `object` must be writable and have a vptr there, and `tables` must have that table.
#[inline(always)]
pub unsafe fn set_vptr(object: *mut u8, offset: usize, tables: &'static [Word], start: usize) {
    // SAFETY: the caller promises that the vptr is within the object.
    let vptr = unsafe { object.add(offset) }.cast::<*const Word>();
    // SAFETY: the caller promises that it is writable.
    unsafe { *vptr = tables.as_ptr().wrapping_add(start) }
}
