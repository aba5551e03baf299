//! Objects on the stack.

use crate::{Class, Concrete, Ctor, Place, storage::Room};

/// The hidden variable behind `stack!`.
pub struct Stack<T: Class> {
    object: Room<T>,
    is_alive: bool,
}

impl<T: Class> Stack<T> {
    /// Room for an object.
    ///
    /// # Safety
    /// Once `build` has been called, once, the value must be dropped where it is.
    #[inline(always)]
    pub unsafe fn new() -> Self {
        Self { object: Room::uninit(), is_alive: false }
    }

    /// Builds the object.
    #[inline(always)]
    pub fn build(&mut self, ctor: impl Ctor<T>) -> &T
    where
        T: Concrete,
    {
        let Ok(object) = self.try_build(ctor);
        object
    }

    /// Builds the object, or returns the constructor's error.
    #[inline(always)]
    pub fn try_build<E>(&mut self, ctor: impl Ctor<T, E>) -> Result<&T, E>
    where
        T: Concrete,
    {
        let object = self.object.as_mut_ptr();
        // SAFETY: the memory is unused and fits a `T`, which is concrete.
        let place = unsafe { Place::new(object) };
        // SAFETY: by `new`'s contract we stay here until we drop, which destroys the object.
        unsafe { ctor.construct(place) }?;
        self.is_alive = true;
        // SAFETY: just built, and borrowed no longer than we are.
        Ok(unsafe { &*object })
    }
}

impl<T: Class> Drop for Stack<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_alive {
            // SAFETY: the object is alive, and no borrow of it outlives us.
            unsafe { T::destroy(self.object.as_mut_ptr()) }
        }
    }
}
