//! The hidden fields of a class.

pub(crate) mod base;
pub(crate) mod record;
pub(crate) mod route;

use core::{
    cell::UnsafeCell,
    fmt,
    marker::{PhantomData, PhantomPinned},
    mem::MaybeUninit,
};
use vtable_abi::layout::Record;

/// The layout of a class. Apart from [`Class`](crate::Class), because the struct must exist even
/// for type arguments that miss the bounds of its `#[methods]` block.
///
/// # Safety
/// Only the macros implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a complete class",
    label = "add `#[methods] impl {Self} {{}}` in the module of its `#[class]` struct",
    note = "a class is a `#[class]` struct with exactly one `#[methods]` block, which may be empty"
)]
pub unsafe trait Storage: Sized {
    /// The vptr and the bases.
    type Head;
    /// What follows the last field.
    type Tail;
    /// Zero-sized, with the alignment of the class without its virtual bases.
    type Align;
    /// Has room for a complete object. `Self` has none for virtual bases, because a base subobject
    /// may have them elsewhere.
    type Complete;
    /// Has the auto traits of all fields, inherited ones too.
    type State;
    /// Its [`Key`](crate::class::Key).
    type Key;
    /// How many of its bases and fields its destructor destroys as objects.
    const OBJECTS: usize = 0;
    /// Set if it has virtual bases and no subclass can move them.
    const IS_FINAL: bool = false;
    /// The layout, checked against the struct.
    const RECORD: &'static Record<'static>;
}

/// The bytes before field number `FIELD` that Rust would not leave: the virtual bases of the field
/// before it, or their alignment.
///
/// # Safety
/// Only the macros implement it.
pub unsafe trait Gap<const FIELD: usize> {
    /// The bytes.
    type Bytes;
}

/// Moves a plain struct into place without the padding that its `align` adds, where a Microsoft
/// subclass may already have put its vbptr.
///
/// # Safety
/// `place` must be aligned and have room for a `T` as a base.
#[inline(always)]
pub unsafe fn write_plain<T: Storage>(place: *mut T, value: T) {
    if const { T::RECORD.metrics.base_size >= size_of::<T>() } {
        // SAFETY: the base has room for the whole value.
        return unsafe { place.write(value) };
    }
    let value = MaybeUninit::new(value);
    let size = const { T::RECORD.metrics.base_size };
    // SAFETY: both have that many bytes, and the fields lie among them.
    unsafe { place.cast::<u8>().copy_from_nonoverlapping(value.as_ptr().cast(), size) }
}

/// A `T` followed by `N` bytes for its virtual bases, aligned as `Marker` is.
#[repr(C)]
pub struct WithVirtualBases<T, Marker, const N: usize>([Marker; 0], T, Bytes<N>);

/// Uninitialised memory for a complete `T`.
// An object may point into itself, so a `&mut` to this must not be unique even if `T: Unpin`.
#[repr(transparent)]
pub struct Room<T: Storage>(MaybeUninit<T::Complete>, PhantomPinned);

impl<T: Storage> Room<T> {
    /// Fresh memory.
    #[inline(always)]
    pub fn uninit() -> Self {
        Self(MaybeUninit::uninit(), PhantomPinned)
    }

    /// The object's address.
    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.0.as_mut_ptr().cast()
    }
}

/// Bytes that C++ and other levels of the object may change at any time.
///
/// Nothing makes a value of it, so safe code cannot build, copy or move a class. It also takes away
/// `Send`, `Sync` and `Unpin`, which a base must not infer from its own fields alone.
#[repr(C)]
pub struct Opaque<T>(
    UnsafeCell<MaybeUninit<T>>,
    PhantomData<(*const ClassNotMarkedSendOrSync, PhantomPinned)>,
);

/// rustc names it when such a class crosses threads.
struct ClassNotMarkedSendOrSync;

impl<T> fmt::Debug for Opaque<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// `N` bytes.
pub type Bytes<const N: usize> = [u8; N];

/// The vptr and the bases: `VFPTR + REST` bytes, unaligned so that a field can follow at once.
///
/// A Microsoft vfptr is padded to the strictest alignment in the class. Where that depends on a
/// type parameter no constant can size an array by it, so `State` does the rounding.
#[repr(C, packed)]
pub struct Head<State, const VFPTR: usize, const REST: usize>(Padded<State, VFPTR>, Bytes<REST>);

#[repr(C)]
struct Padded<State, const N: usize>([State; 0], Bytes<N>);

/// Tells the head of a `#[class]` from that of a plain struct, which has none.
pub trait IsHead {}

impl<State, const VFPTR: usize, const REST: usize> IsHead for Head<State, VFPTR, REST> {}

/// Selects an alignment by number.
pub struct Align<const N: usize>;

/// An alignment that a class can have.
pub trait AlignTo {
    /// A zero-sized type with that alignment.
    type Marker;
}

macro_rules! alignments {
    ($($bytes:literal)*) => {$(
        const _: () = {
            #[repr(C, align($bytes))]
            pub struct Aligned([u8; 0]);

            impl AlignTo for Align<$bytes> {
                type Marker = Aligned;
            }
        };
    )*};
}

alignments!(1 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768 65536);

/// `T`. The constant is a place for an `unsafe` item within a struct.
pub type Promised<T, const ITEM: bool> = T;
