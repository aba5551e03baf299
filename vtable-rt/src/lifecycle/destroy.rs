//! Destruction, and the functions in destructor slots.

use super::{guard::Destructor, level::Level};
use crate::{
    Class,
    abort::PanicGuard,
    heap::{Heap, Memory},
    tables::{call::slot, thunk::Thunk},
};
use core::mem;
use vtable_abi::Abi;

/// Only a destructor has one, so safe code cannot call a class's `drop`.
pub struct Dying(pub(crate) ());

/// Whether destroying the fields of `T`, which has that many direct `bases`, runs no code.
pub const fn has_quiet_fields<T: Class>(bases: usize) -> bool {
    T::OBJECTS == bases && !mem::needs_drop::<T>()
}

/// Destroys a complete object and frees it, even if its destructor panics.
///
/// # Safety
/// `object` must be a live, complete object that has this destructor and came from this heap.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn delete(object: *mut u8, destructor: Destructor, heap: &'static Heap) {
    // SAFETY: the memory came from there, and is unused once the destructor has ended.
    let _memory = unsafe { Memory::new(object, heap) };
    // SAFETY: the caller gives up a live object.
    unsafe { destructor.0(object, Level::COMPLETE) }
}

member_function!(type ItaniumDestructor = fn(*const u8));
member_function!(type MicrosoftDestructor = fn(*const u8, u32) -> *mut u8);

/// Calls what a destructor slot holds. Itanium has a slot for each job, and so takes no `flags`.
///
/// # Safety
/// The caller gives up the object. `function` must be from such a slot in the table of `subobject`.
#[inline(always)]
pub(crate) unsafe fn call_destructor(
    function: *const (),
    subobject: *const u8,
    abi: Abi,
    flags: u32,
) {
    if let Abi::Itanium = abi {
        // SAFETY: this is the slot's type in that ABI.
        let destroy: ItaniumDestructor = unsafe { mem::transmute(function) };
        // SAFETY: the caller's promise.
        unsafe { destroy(subobject) }
    } else {
        // SAFETY: this is the slot's type in that ABI.
        let destroy: MicrosoftDestructor = unsafe { mem::transmute(function) };
        // SAFETY: the caller's promise.
        unsafe { destroy(subobject, flags) };
    }
}

/// C++'s `delete`, through a virtual destructor.
///
/// # Safety
/// The caller gives up the object. `index` must be its deleting slot in the table of `subobject`.
#[cfg_attr(not(feature = "alloc"), expect(dead_code))]
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn delete_virtually(subobject: *const u8, index: usize, abi: Abi) {
    // SAFETY: the caller's promise.
    let function = unsafe { slot(subobject, index) };
    // SAFETY: the caller's promise.
    unsafe { call_destructor(function, subobject, abi, FREE) }
}

/// What the destructor slots need to know of a class.
struct Ending {
    destructor: Destructor,
    heap: &'static Heap,
    /// The class's name, if a panic must not reach the caller.
    guarded: Option<&'static str>,
}

trait HasEnding: Class {
    const ENDING: &'static Ending = &Ending {
        destructor: Self::DESTRUCTOR,
        heap: Self::HEAP,
        guarded: if Self::GUARD_DESTRUCTOR { Some(Self::RECORD.name) } else { None },
    };
}

impl<T: Class> HasEnding for T {}

impl Ending {
    /// # Safety
    /// The caller gives up a live, complete object of the class, which is on its heap if `frees`.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run(&self, object: *const u8, frees: bool) {
        let guard = self.guarded.map(|class| PanicGuard(class, "drop"));
        if frees {
            // SAFETY: the caller's promise.
            unsafe { delete(object.cast_mut(), self.destructor, self.heap) }
        } else {
            // SAFETY: the caller's promise.
            unsafe { self.destructor.0(object.cast_mut(), Level::COMPLETE) }
        }
        mem::forget(guard);
    }
}

member_function! {
    /// Itanium's D1.
    ///
    /// # Safety
    /// The thunk must lead from `this` to a live, complete `T`.
    pub unsafe fn complete_destructor<T: Class, Step: Thunk>(this: *mut u8) {
        // SAFETY: the thunk is that of the slot.
        let object = unsafe { Step::apply(this) };
        // SAFETY: the caller's promise.
        unsafe { T::ENDING.run(object, false) }
    }
}

member_function! {
    /// Itanium's D0.
    ///
    /// # Safety
    /// As [`complete_destructor`], and the object must have been made by `Owned`.
    pub unsafe fn deleting_destructor<T: Class, Step: Thunk>(this: *mut u8) {
        // SAFETY: the thunk is that of the slot.
        let object = unsafe { Step::apply(this) };
        // SAFETY: the caller's promise.
        unsafe { T::ENDING.run(object, true) }
    }
}

/// The flag that asks a Microsoft destructor to free the object. That of `::delete` is ignored,
/// because it must not change the allocator that we free with.
pub(crate) const FREE: u32 = 1;

member_function! {
    /// Microsoft's destructor slot. Returns the complete object's address.
    ///
    /// # Safety
    /// As [`deleting_destructor`] if `flags` ask to free, else as [`complete_destructor`].
    pub unsafe fn scalar_deleting_destructor<T: Class, Step: Thunk>(this: *mut u8, flags: u32) -> *mut T {
        // SAFETY: the thunk is that of the slot.
        let object = unsafe { Step::apply(this) };
        #[cfg(all(target_env = "msvc", feature = "alloc"))]
        if const { T::INFO.export.is_some() } && flags & crate::export::arrays::ARRAY != 0 {
            // SAFETY: C++ gives up every element.
            let each = |element: *mut T| unsafe { T::ENDING.run(element.cast(), false) };
            // SAFETY: only C++'s `delete[]` sets the flag.
            return unsafe { crate::export::arrays::destroy(object as *mut T, flags, each) };
        }
        // SAFETY: the caller's promise.
        unsafe { T::ENDING.run(object, flags & FREE != 0) };
        object as *mut T
    }
}
