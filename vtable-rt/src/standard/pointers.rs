//! `std::unique_ptr` and `std::shared_ptr`.

use super::{Library, require};
use crate::{ByValue, Class, Ctor, Owned, Place, class, ctor, methods, stack};
use core::{cell::Cell, convert::Infallible, marker::PhantomData, ptr};

/// A `std::unique_ptr<T>` with the default deleter, which C++ does not change while Rust can see it.
/// Where C++ may reset one, declare a `Cell<Option<Owned<T>>>`, which has the same bytes.
///
/// ```
/// use vtable_rt::{libstdcxx::UniquePtr, prelude::*};
/// #[link(name = "stdc++")]
/// unsafe extern "C" {}
///
/// #[class(name = "Part")]
/// struct Part { number: u32 }
/// #[methods]
/// impl Part {}
///
/// let pointer = UniquePtr::new(Owned::new(ctor!(Part { number: 7 })));
/// assert_eq!(UniquePtr::into_owned(pointer).unwrap().number, 7);
/// ```
#[class(final, custom_copy)]
pub struct UniquePtr<T, L: Library> {
    object: Cell<*mut T>,
    library: PhantomData<L>,
}

#[methods]
impl<T: Class, L: Library> UniquePtr<T, L> {
    /// A pointer that takes the object over, or a null one for `None`.
    pub fn new(object: impl Into<Option<Owned<T>>>) -> impl Ctor<Self>
    where
        T: 'static,
    {
        const { check_deletable::<T>() };
        let object = object.into();
        Self::holding(move || object)
    }

    fn holding(object: impl FnOnce() -> Option<Owned<T>>) -> impl Ctor<Self> {
        ctor!(Self {
            object: Cell::new(object().map_or(ptr::null_mut(), Owned::into_raw)),
            library: PhantomData,
        })
    }

    /// The object, unless the pointer is null.
    pub fn get(&self) -> Option<&T> {
        require::<L>();
        // SAFETY: the object lives until the pointer is destroyed or moved from.
        unsafe { self.object.get().as_ref() }
    }

    /// Moves `pointer` here and then deletes the old object, as an assignment does in C++.
    ///
    /// # Safety
    /// Neither language may be using the old object, as through a result of [`get`](Self::get), or
    /// this pointer on another thread. It must not be `const` in C++.
    pub unsafe fn set(&self, pointer: impl Ctor<Self>) {
        stack!(let pointer = pointer);
        self.object.swap(&pointer.object);
    }

    /// Takes the object out of a result or an argument.
    pub fn into_owned(pointer: impl Ctor<Self>) -> Option<Owned<T>> {
        stack!(let pointer = pointer);
        // SAFETY: a constructor keeps no borrow of what it builds.
        unsafe { pointer.take() }
    }

    /// # Safety
    /// No result of `get` may be in use.
    unsafe fn take(&self) -> Option<Owned<T>> {
        const { check_deletable::<T>() };
        require::<L>();
        let object = self.object.replace(ptr::null_mut());
        // SAFETY: the pointer owned the object, which both languages delete alike.
        (!object.is_null()).then(|| unsafe { Owned::from_raw(object) })
    }

    fn drop(&self) {
        // SAFETY: no borrow outlives the pointer.
        drop(unsafe { self.take() });
    }
}

// SAFETY: the constructor that it delegates to makes the same promise.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class, L: Library> Ctor<UniquePtr<T, L>> for ByValue<'_, UniquePtr<T, L>> {
    /// Moves the argument on.
    unsafe fn construct(self, place: Place<UniquePtr<T, L>>) -> Result<(), Infallible> {
        // SAFETY: no borrow of the argument outlives its `ByValue`.
        let moved = UniquePtr::holding(|| unsafe { self.take() });
        // SAFETY: the caller's promise.
        unsafe { moved.construct(place) }
    }
}

/// A `std::shared_ptr<T>` that C++ does not change while Rust can see it.
///
/// ```
/// use vtable_rt::{libstdcxx::SharedPtr, prelude::*};
/// #[link(name = "stdc++")]
/// unsafe extern "C" {}
///
/// #[class]
/// struct Part { number: u32 }
/// #[methods]
/// impl Part {}
///
/// stack!(let first = SharedPtr::new(Owned::new(ctor!(Part { number: 7 }))));
/// stack!(let second = first.share());
/// assert_eq!((second.get().unwrap().number, second.use_count()), (7, 2));
/// ```
#[class(final, custom_copy)]
pub struct SharedPtr<T, L: Library> {
    object: Cell<*mut T>,
    counts: Cell<*mut L::Counts>,
}

#[methods]
impl<T, L: Library> SharedPtr<T, L> {
    /// The first owner of the object. `shared_from_this` does not learn of it.
    pub fn new(object: Owned<T>) -> impl Ctor<Self>
    where
        T: Class + 'static,
    {
        ctor!(Self {
            object: Cell::new(Owned::as_ptr(&object)),
            counts: Cell::new(L::share(object))
        })
    }

    /// A null pointer.
    pub fn null() -> impl Ctor<Self> {
        ctor!(Self { object: Cell::new(ptr::null_mut()), counts: Cell::new(ptr::null_mut()) })
    }

    /// One more owner of the same object: C++'s copy constructor.
    pub fn share(&self) -> impl Ctor<Self> {
        ctor!(Self { object: self.object.clone(), counts: self.counts.clone() })
            .then(|this| this.counts().map_or((), L::add_owner))
    }

    /// The object, unless the pointer is null.
    pub fn get(&self) -> Option<&T> {
        require::<L>();
        // SAFETY: the object lives until the pointer is destroyed or moved from.
        unsafe { self.object.get().as_ref() }
    }

    /// Moves `pointer` here and then gives up the old object, as an assignment does in C++.
    ///
    /// # Safety
    /// Neither language may be using the old object on the strength of this pointer, as through a
    /// result of [`get`](Self::get), or this pointer on another thread. It must not be `const` in C++.
    pub unsafe fn set(&self, pointer: impl Ctor<Self>) {
        stack!(let pointer = pointer);
        self.swap(pointer);
    }

    /// How many owners the object has.
    pub fn use_count(&self) -> usize {
        self.counts().map_or(0, L::owners)
    }

    fn swap(&self, other: &Self) {
        self.object.swap(&other.object);
        self.counts.swap(&other.counts);
    }

    fn counts(&self) -> Option<&L::Counts> {
        require::<L>();
        // SAFETY: the block lasts as long as any owner.
        unsafe { self.counts.get().as_ref() }
    }

    fn drop(&self) {
        if self.counts().is_some() {
            // SAFETY: this owner ends here.
            unsafe { L::remove_owner(self.counts.get()) }
        }
    }
}

// SAFETY: the constructor that it delegates to makes the same promise.
#[diagnostic::do_not_recommend]
unsafe impl<T, L: Library> Ctor<SharedPtr<T, L>> for ByValue<'_, SharedPtr<T, L>> {
    /// Moves the argument on.
    unsafe fn construct(self, place: Place<SharedPtr<T, L>>) -> Result<(), Infallible> {
        let moved = SharedPtr::<T, L>::null().then(|this| this.swap(&self));
        // SAFETY: the caller's promise.
        unsafe { moved.construct(place) }
    }
}

#[track_caller]
const fn check_deletable<T: Class>() {
    assert!(
        T::DELETE.is_some() || T::CPP_HEAP,
        "C++ cannot delete this type; declare it as a `#[class]` with a `name` or a virtual `drop`"
    );
}

/// Aborts before leaked owners can wrap the count around, which would free an object in use.
#[inline]
pub(super) fn check_owners(count: usize) {
    if count > i32::MAX as usize / 2 {
        crate::abort::abort(format_args!("a std::shared_ptr has too many owners"));
    }
}
