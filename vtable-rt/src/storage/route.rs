//! The way from an object to one of its subobjects.

use super::Storage;
use crate::tables::call::Unaligned;
use vtable_abi::layout::Record;

/// An offset, and before it a step to a virtual base, which only the live object can tell.
#[derive(Clone, Copy)]
pub struct Route {
    /// The offset of the vptr or vbptr whose table has the step.
    pub(crate) pointer: u32,
    /// Where that table has it: a negative word of an Itanium table, or a positive entry of a
    /// vbtable. 0 if there is no step.
    pub(crate) entry: i32,
    pub(crate) offset: usize,
}

impl Route {
    /// To the object itself.
    pub const HERE: Self = Self::fixed(0);

    pub(crate) const fn fixed(offset: usize) -> Self {
        Self { pointer: 0, entry: 0, offset }
    }

    /// To a subobject, by its number.
    pub const fn to(class: &Record<'_>, subobject: usize) -> Self {
        match class.locate(subobject) {
            (Some(base), offset) => {
                Self { pointer: class.metrics.vbptr as u32, entry: base.entry as i32, offset }
            }
            (None, offset) => Self::fixed(offset),
        }
    }

    /// The same in a `T`, which is a complete object if its class is final.
    pub const fn of<T: Storage>(subobject: usize) -> Self {
        if T::IS_FINAL { Self::complete::<T>(subobject) } else { Self::to(T::RECORD, subobject) }
    }

    /// To where a complete `T` has a subobject.
    pub const fn complete<T: Storage>(subobject: usize) -> Self {
        Self::fixed(T::RECORD.offset_of(subobject))
    }

    pub(crate) const fn is_virtual(self) -> bool {
        self.entry != 0
    }

    /// Where it leads in a complete object of the class that it starts from.
    pub(crate) const fn complete_offset(self, class: &Record<'_>) -> usize {
        let mut bases = class.virtual_bases;
        while let [base, rest @ ..] = bases {
            if base.entry == self.entry as isize {
                return base.base.offset + self.offset;
            }
            bases = rest;
        }
        self.offset
    }

    /// The subobject's address.
    ///
    /// # Safety
    /// If the route has a step, `object` must be of its class, with the vptr or vbptr set.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn follow(self, object: *const u8) -> *const u8 {
        // SAFETY: the caller's promise.
        unsafe { self.follow_with::<Trusted>(object) }
    }

    /// # Safety
    /// As [`Self::follow`], unless `R` can read any address.
    #[inline(always)]
    pub(crate) unsafe fn follow_with<R: Reader>(self, object: *const u8) -> *const u8 {
        if !self.is_virtual() {
            return object.wrapping_add(self.offset);
        }
        let pointer = object.wrapping_add(self.pointer as usize);
        // SAFETY: the caller promises a vptr or vbptr there.
        let table = unsafe { R::pointer(pointer.cast()) };
        let step = if self.entry < 0 {
            // SAFETY: the table has an offset in that word.
            unsafe { R::pointer(table.cast::<*const u8>().wrapping_offset(self.entry as isize)) }
                .addr() as isize
        } else {
            // SAFETY: the table has an offset in that entry.
            unsafe { R::int(table.cast::<i32>().wrapping_offset(self.entry as isize)) as isize }
        };
        pointer.wrapping_offset(step).wrapping_add(self.offset)
    }
}

/// How a route reads an object and its table.
pub(crate) trait Reader {
    unsafe fn pointer(address: *const *const u8) -> *const u8;
    unsafe fn int(address: *const i32) -> i32;
}

/// For addresses that are known to be right.
pub(crate) struct Trusted;

impl Reader for Trusted {
    #[inline(always)]
    unsafe fn pointer(address: *const *const u8) -> *const u8 {
        // SAFETY: the caller's promise.
        unsafe { (*(address as *const Unaligned<_>)).0 }
    }

    #[inline(always)]
    unsafe fn int(address: *const i32) -> i32 {
        // SAFETY: the caller's promise.
        unsafe { *address }
    }
}

/// The subobject number of a class's direct base, given its position among them all.
pub(crate) const fn direct_base(class: &Record<'_>, position: usize) -> usize {
    let (mut number, mut earlier, mut bases) =
        (class.metrics.subobjects, position, class.virtual_bases);
    while let [base, rest @ ..] = bases {
        match base.position {
            Some(declared) if declared == position => return number,
            Some(declared) if declared < position => earlier -= 1,
            _ => {}
        }
        (number, bases) = (number + base.base.record.metrics.subobjects, rest);
    }
    number = 1;
    while earlier > 0 {
        earlier -= 1;
        number += class.bases[earlier].record.metrics.subobjects;
    }
    number
}

/// From one subobject of a complete object to another.
pub const fn distance(class: &Record<'_>, from: usize, to: usize) -> isize {
    class.offset_of(to) as isize - class.offset_of(from) as isize
}
