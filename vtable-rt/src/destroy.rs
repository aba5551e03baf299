//! Destruction, and the functions in destructor slots.

use crate::{Class, abort::PanicGuard, heap, level::Level, thunk::Thunk};
use core::mem::{self, ManuallyDrop};

/// Only a destructor has one, so safe code cannot call a class's `drop`.
pub struct Dying(());

/// Runs a closure at the end of a scope, also when unwinding.
pub(crate) struct OnDrop<F: FnOnce()>(ManuallyDrop<F>);

impl<F: FnOnce()> OnDrop<F> {
    #[inline(always)]
    pub(crate) fn new(action: F) -> Self {
        Self(ManuallyDrop::new(action))
    }
}

impl<F: FnOnce()> Drop for OnDrop<F> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this is the only place that takes the closure, and it runs once.
        let action = unsafe { ManuallyDrop::take(&mut self.0) };
        action();
    }
}

/// Frees an object's memory when dropped. Unlike an [`OnDrop`], it costs each class one function.
pub(crate) struct Memory<T: Class>(*mut T);

impl<T: Class> Memory<T> {
    /// # Safety
    /// The memory must come from [`heap::allocate`], and be unused by the time that this drops.
    #[inline(always)]
    pub(crate) unsafe fn new(object: *mut T) -> Self {
        Self(object)
    }
}

impl<T: Class> Drop for Memory<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the promise made to `new`.
        unsafe { heap::free(self.0) }
    }
}

/// Destroys the members of a level when dropped.
struct Members<T: Class>(*mut T, Level);

impl<T: Class> Drop for Members<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: only `destroy_level` makes one, for members that are alive until its body has ended.
        unsafe { T::destroy_members(self.0, self.1) }
    }
}

/// Whether destroying the fields of `T`, which has that many direct `bases`, runs no code.
pub const fn has_quiet_fields<T: Class>(bases: usize) -> bool {
    T::OBJECTS == bases && !mem::needs_drop::<T>()
}

/// Brings the object down to the level of `T`, runs its `drop` and destroys its members.
///
/// # Safety
/// `this` must be a live `T` whose derived levels are gone, and is dead afterwards.
#[inline(always)]
pub(crate) unsafe fn destroy_level<T: Class>(this: *mut T, level: Level) {
    if const { !T::SKIPS_DESTRUCTOR_LEVEL } {
        // SAFETY: the object is alive, so its vptrs are writable.
        unsafe { T::set_vptrs(this, level) };
    }
    let _members = Members(this, level);
    // SAFETY: the object is alive, and the reference cannot outlive the call.
    T::destructor_body(unsafe { &*this }, Dying(()));
}

/// Destroys a complete object and frees it, even if its destructor panics.
///
/// # Safety
/// `this` must be a live, complete `T` from [`heap::allocate`].
#[inline(always)]
pub(crate) unsafe fn delete<T: Class>(this: *mut T) {
    // SAFETY: the memory came from `allocate`, and is unused once the destructor has ended.
    let _memory = unsafe { Memory::new(this) };
    // SAFETY: the caller gives up a live object.
    unsafe { T::destroy(this) }
}

/// Steps from a subobject to its `T`, and runs `action` there without letting a panic reach C++.
#[inline(always)]
unsafe fn from_slot<T: Class, Step: Thunk>(this: *mut u8, action: unsafe fn(*mut T)) -> *mut T {
    // SAFETY: the thunk is that of the slot.
    let object = unsafe { Step::ADJUSTMENT.apply(this) }.cast_mut().cast();
    let guard =
        if T::GUARD_DESTRUCTOR { Some(PanicGuard(const { T::RECORD.name }, "drop")) } else { None };
    // SAFETY: whoever calls a destructor slot gives up the object.
    unsafe { action(object) };
    mem::forget(guard);
    object
}

member_function! {
    /// Itanium's D1.
    ///
    /// # Safety
    /// The thunk must lead from `this` to a live, complete `T`.
    pub unsafe fn complete_destructor<T: Class, Step: Thunk>(this: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { from_slot::<T, Step>(this, T::destroy) };
    }
}

member_function! {
    /// Itanium's D0.
    ///
    /// # Safety
    /// As [`complete_destructor`], and the object must have been made by `Owned`.
    pub unsafe fn deleting_destructor<T: Class, Step: Thunk>(this: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { from_slot::<T, Step>(this, delete) };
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
        #[cfg(all(target_env = "msvc", feature = "alloc"))]
        if const { T::INFO.export.is_some() } && flags & crate::export::arrays::ARRAY != 0 {
            // SAFETY: C++ gives up every element.
            let each = |element: *mut T| _ = unsafe { from_slot::<T, crate::thunk::Shift<0>>(element.cast(), T::destroy) };
            // SAFETY: the thunk is that of the slot.
            let first = unsafe { Step::ADJUSTMENT.apply(this) }.cast_mut().cast();
            // SAFETY: only C++'s `delete[]` sets the flag.
            return unsafe { crate::export::arrays::destroy(first, flags, each) };
        }
        if flags & FREE == 0 {
            // SAFETY: the caller's promise.
            unsafe { from_slot::<T, Step>(this, T::destroy) }
        } else {
            // SAFETY: the caller's promise.
            unsafe { from_slot::<T, Step>(this, delete) }
        }
    }
}
