//! What the two ends of a call do with an object.

use crate::storage::Storage;
use crate::{Class, Concrete, CppType, Ctor, Place};
use core::{
    marker::PhantomData,
    mem::{ManuallyDrop, MaybeUninit},
    ptr::NonNull,
};
use vtable_abi::{
    Arch,
    passing::{Anatomy, CopyConstructor, Footprint, Object, Obstacle},
};

const ARCH: Arch = if cfg!(target_arch = "x86") {
    Arch::X86
} else if cfg!(target_arch = "aarch64") {
    Arch::Aarch64
} else {
    Arch::X86_64
};

/// A class whose objects can be arguments and results.
#[diagnostic::on_unimplemented(
    message = "no object of `{Self}` can be built to cross by value",
    label = "use a `#[class]` that is not abstract",
    note = "a `#[derive(CppType)]` type crosses as itself, without `ByValue` or `impl Ctor`",
    note = "an `extern` class needs a `name` or `link_name` by which to find its destructor"
)]
pub trait Passable {}

#[diagnostic::do_not_recommend]
impl<T: Concrete> Passable for T {}

/// Well-formed only if `T` is `Passable`.
pub struct MustBePassable<T: Passable>(PhantomData<T>);

const fn describe<T: Class>() -> Object {
    // Copying an object with a vptr sets the vptr.
    let is_dynamic = T::RECORD.metrics.shape.has_vptr || !T::RECORD.virtual_bases.is_empty();
    let copy = if is_dynamic { CopyConstructor::Custom } else { T::COPY };
    Object { size: T::RECORD.metrics.size, align: T::RECORD.metrics.align, copy }
}

/// Stops the compilation if a `T` cannot be an argument in the Microsoft ABI.
#[track_caller]
pub const fn check_microsoft_argument<T: Class>() {
    match describe::<T>().obstacle(ARCH) {
        None => {}
        Some(Obstacle::UnknownCopy) => panic!(
            "in the Microsoft ABI, how a class this small is passed depends on its copy \
             constructor; add `trivial_copy` to its `#[class]` if C++ copies it byte for byte, or \
             else `custom_copy`"
        ),
        Some(Obstacle::RegisterPair) => panic!(
            "on ARM64 Windows, Rust cannot pass a `trivial_copy` class of 9 to 16 bytes by value; \
             pass it by reference, or give it a copy constructor in C++"
        ),
        Some(Obstacle::Misaligned) => panic!(
            "32-bit MSVC builds this argument on a stack that is aligned to 4 bytes, which is too \
             few for its class; pass it by reference"
        ),
    }
}

/// Owns an object in its place, and destroys it when dropped.
pub struct Alive<T: Class>(*mut T);

impl<T: Class> Alive<T> {
    /// Runs a constructor.
    ///
    /// # Safety
    /// As [`Place::new`], and the memory must stay in place until the object is destroyed.
    #[inline(always)]
    pub unsafe fn build(ctor: impl Ctor<T>, address: *mut T) -> Self {
        // SAFETY: the caller's promise.
        let place = unsafe { Place::new(address) };
        // SAFETY: the caller's promise.
        let Ok(()) = unsafe { ctor.construct(place) };
        Self(address)
    }

    /// Takes an object over.
    ///
    /// # Safety
    /// `object` must be a complete `T` that nothing else destroys, and outlive the result.
    #[inline(always)]
    pub unsafe fn at(object: *mut T) -> Self {
        Self(object)
    }

    /// The object's address.
    #[inline(always)]
    pub fn as_ptr(&self) -> *mut T {
        self.0
    }

    /// Leaves the object to a callee of 64-bit Windows.
    #[inline(always)]
    pub fn give(self) -> Given {
        let object = ManuallyDrop::new(self).0;
        if const { !describe::<T>().is_in_register(ARCH) } {
            return Given(MaybeUninit::new(object.cast()));
        }
        let mut word = MaybeUninit::<*mut ()>::zeroed();
        // SAFETY: `check_microsoft_argument` saw that it fits, and a trivial copy is its bytes.
        unsafe { word.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(object, 1) };
        Given(word)
    }
}

impl<T: Class> Drop for Alive<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: made only for a live object that nothing else destroys.
        unsafe { T::destroy(self.0) }
    }
}

/// The form in which a callee has an argument that is an object.
pub trait Holds<T> {
    fn object(&self) -> *mut T;
}

impl<T: Class> Holds<T> for Alive<T> {
    #[inline(always)]
    fn object(&self) -> *mut T {
        self.0
    }
}

impl<T> Holds<T> for NonNull<T> {
    #[inline(always)]
    fn object(&self) -> *mut T {
        self.as_ptr()
    }
}

/// An argument on 64-bit Windows: an object's address, or a small object itself.
#[repr(transparent)]
pub struct Given(MaybeUninit<*mut ()>);

impl Given {
    /// Takes over the object that a caller gave.
    ///
    /// # Safety
    /// `word` must be the parameter for a `T`, and outlive the result.
    #[inline(always)]
    pub unsafe fn take<T: Class>(word: *mut Self) -> Alive<T> {
        if const { describe::<T>().is_in_register(ARCH) } {
            Alive(word.cast())
        } else {
            // SAFETY: the word holds the object's address.
            Alive(unsafe { *word.cast() })
        }
    }
}

/// An argument on 32-bit Windows: the part of the stack that holds an object. Being a C union, it is
/// always passed in memory, where rustc lets a parameter lie.
#[repr(C)]
pub union OnStack<T: Storage> {
    object: ManuallyDrop<T::Complete>,
    nothing: (),
}

impl<T: Class> OnStack<T> {
    /// Reserves the room for an object.
    pub const ROOM: Self = Self { nothing: () };

    /// As [`Given::take`].
    ///
    /// # Safety
    /// As [`Given::take`].
    #[inline(always)]
    pub unsafe fn take(parameter: *mut Self) -> Alive<T> {
        Alive(parameter.cast())
    }
}

// SAFETY: it is passed as its bytes.
#[diagnostic::do_not_recommend]
unsafe impl<T: Storage> CppType for OnStack<T> {
    const ANATOMY: Anatomy = Anatomy::integer::<Self>();
    type Passed = Self;
}

/// A list of argument types, as nested pairs.
pub trait Arguments {
    /// The room that they take.
    const FOOTPRINT: Footprint;
}

impl Arguments for () {
    const FOOTPRINT: Footprint = Footprint::NONE;
}

impl<Earlier: Arguments, Last: CppType> Arguments for (Earlier, Last) {
    const FOOTPRINT: Footprint = Earlier::FOOTPRINT.and(Last::ANATOMY);
}
