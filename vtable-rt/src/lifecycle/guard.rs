//! Cleans up at the end of a scope, also when unwinding.
//!
//! A [`Guard`] has no type parameter, so that rustc generates its code once and not for each class.
//! The optimiser sees through its function pointer, which is always a constant.

use super::level::Level;
use core::mem;

/// Destroys an object or a value, given its address and level.
#[derive(Clone, Copy)]
pub struct Destructor(pub(crate) unsafe fn(*mut u8, Level));

impl Destructor {
    /// For what needs none.
    pub(crate) const NONE: Self = Self(do_nothing);

    pub(crate) const fn of<T>(destroy: unsafe fn(*mut T, Level)) -> Self {
        // SAFETY: thin pointers are passed alike.
        Self(unsafe {
            mem::transmute::<unsafe fn(*mut T, Level), unsafe fn(*mut u8, Level)>(destroy)
        })
    }

    pub(crate) const fn of_value<T>() -> Self {
        if mem::needs_drop::<T>() { Self::of(drop_value::<T>) } else { Self::NONE }
    }
}

#[inline(always)]
fn do_nothing(_: *mut u8, _: Level) {}

#[inline(always)]
unsafe fn drop_value<T>(value: *mut T, _: Level) {
    // SAFETY: whoever runs a destructor gives up a live value.
    unsafe { value.drop_in_place() }
}

/// Something that can be destroyed.
#[derive(Clone, Copy)]
pub struct Life {
    pub(crate) destructor: Destructor,
    pub(crate) address: *mut u8,
    pub(crate) level: Level,
}

/// Ends a `Life` when dropped.
pub struct Guard(Life);

impl Guard {
    /// # Safety
    /// When this drops, the thing must be alive, and nothing else may destroy it.
    #[inline]
    pub unsafe fn new(life: Life) -> Self {
        Self(life)
    }
}

impl Drop for Guard {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the promise made to `new`.
        unsafe { (self.0.destructor.0)(self.0.address, self.0.level) }
    }
}
