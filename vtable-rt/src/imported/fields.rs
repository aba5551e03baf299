//! Fields that C++ can have and Rust cannot spell.

use crate::{
    CppField,
    storage::{self, Align, AlignTo},
};
use core::{cell::UnsafeCell, ops::Range};
use vtable_abi::passing::Anatomy;

/// The bytes of a C++ value that Rust has no type for. C++ may change them at any time.
///
/// Safe code cannot make one. It is neither `Send`, `Sync` nor `Unpin`.
#[repr(C)]
pub struct Opaque<const SIZE: usize, const ALIGN: usize>(
    Aligned<ALIGN>,
    storage::Opaque<[u8; SIZE]>,
)
where
    Align<ALIGN>: AlignTo;

/// Takes no bytes, and aligns the next field as `alignas(N)` does.
#[repr(C)]
pub struct Aligned<const N: usize>([<Align<N> as AlignTo>::Marker; 0])
where
    Align<N>: AlignTo;

/// A field of a packed class. It is a `Cell` that may lie at any address.
///
/// ```
/// let length = vtable_rt::imported::Unaligned::new(7_u64);
/// length.set(length.get() + 1);
/// assert_eq!((length.get(), align_of_val(&length)), (8, 1));
/// ```
#[repr(C, packed)]
pub struct Unaligned<T: Copy>(UnsafeCell<T>);

impl<T: Copy> Unaligned<T> {
    /// Holds `value`.
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// Reads the value.
    #[inline]
    pub fn get(&self) -> T {
        // SAFETY: the type is not `Sync`, and lends no reference to its value.
        unsafe { UnsafeCell::raw_get(&raw const self.0).read_unaligned() }
    }

    /// Replaces the value.
    #[inline]
    pub fn set(&self, value: T) {
        // SAFETY: as in `get`.
        unsafe { UnsafeCell::raw_get(&raw const self.0).write_unaligned(value) }
    }
}

/// The `N` bytes of adjacent bit-fields. A field is a range of at most 64 bits, counted from the
/// lowest bit of the first byte.
///
/// ```
/// let bits = vtable_rt::imported::Bits([0; 2]).with(6..9, 0b101);
/// assert_eq!((bits.0, bits.unsigned(6..9), bits.signed(6..9)), ([0x40, 0x01], 5, -3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Bits<const N: usize>(pub [u8; N]);

impl<const N: usize> Bits<N> {
    /// The bytes that hold a field, and their value.
    #[inline]
    fn window(&self, field: &Range<usize>) -> (Range<usize>, u128) {
        let (bytes, mut wide) = (field.start / 8..field.end.div_ceil(8), [0; 16]);
        wide[..bytes.len()].copy_from_slice(&self.0[bytes.clone()]);
        (bytes, u128::from_le_bytes(wide))
    }

    /// The value of an unsigned field.
    #[inline]
    pub fn unsigned(self, field: Range<usize>) -> u64 {
        ((self.window(&field).1 >> (field.start % 8)) & ((1 << field.len()) - 1)) as u64
    }

    /// The value of a signed field.
    #[inline]
    pub fn signed(self, field: Range<usize>) -> i64 {
        let unused = 64 - field.len();
        (self.unsigned(field) << unused).cast_signed() >> unused
    }

    /// The bytes with the low bits of `value` in a field.
    #[inline]
    #[must_use]
    pub fn with(mut self, field: Range<usize>, value: u64) -> Self {
        let ((bytes, old), shift) = (self.window(&field), field.start % 8);
        let mask = ((1 << field.len()) - 1) << shift;
        let new = (old & !mask) | ((u128::from(value) << shift) & mask);
        self.0[bytes.clone()].copy_from_slice(&new.to_le_bytes()[..bytes.len()]);
        self
    }
}

// SAFETY: it is laid out as an array of bytes, and every ABI passes bit-fields as integers.
unsafe impl<const N: usize> CppField for Bits<N> {
    const FIELD: Anatomy = <[u8; N]>::FIELD;
}
