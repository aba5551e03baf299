//! What the output of `cargo vtable import` is made of. Hand-written declarations may use it too.

mod expect;
mod fields;

use crate::{Class, Constructor, Ctor, Place};
pub use expect::{Expect, expect};
pub use fields::{Aligned, Bits, Opaque, Unaligned};

/// Fills an object with zeros, as C++'s `T()` does if the default constructor is trivial.
///
/// # Safety
/// `T` must have no vptr, and zeros must be valid for each of its fields and bases.
#[inline]
pub unsafe fn zeroed_object<T: Class>() -> impl Ctor<T> {
    Constructor::new(|place: Place<T>| {
        // SAFETY: the place is writable up to where a derived class may put its own fields.
        unsafe { place.as_ptr().cast::<u8>().write_bytes(0, T::RECORD.metrics.base_size) };
        // SAFETY: the caller promises that this is a whole object.
        Ok(unsafe { place.finished() })
    })
}
