//! The type of a `#[base]` field.

use super::{
    Storage,
    route::{Route, direct_base},
};
use core::{cell::UnsafeCell, fmt, marker::PhantomData, ops::Deref, ptr};

/// The field that stands for direct base number `INDEX` of `Owner`. It derefs to the base.
///
/// The field itself takes no room: C++ may put other data in a base's padding, so the base's bytes
/// are kept where Rust does not treat them as a whole `B`.
// Every handle sits at offset 0 of its owner. The cell stops the compiler from assuming that
// nothing is written through a reference to it.
#[repr(C)]
pub struct Base<B, Owner, const INDEX: usize>(
    UnsafeCell<[u8; 0]>,
    PhantomData<*mut (*const B, Owner)>,
);

impl<B, Owner: Storage, const INDEX: usize> Deref for Base<B, Owner, INDEX> {
    type Target = B;

    #[inline(always)]
    fn deref(&self) -> &B {
        let route = const { Route::of::<Owner>(direct_base(Owner::RECORD, INDEX)) };
        // SAFETY: a handle exists only at the start of an `Owner`, which is alive while it is borrowed.
        let base = unsafe { route.follow(ptr::from_ref(self).cast()) };
        // SAFETY: a base lives as long as its object.
        unsafe { &*base.cast() }
    }
}

impl<B: fmt::Debug, Owner: Storage, const INDEX: usize> fmt::Debug for Base<B, Owner, INDEX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        B::fmt(self, formatter)
    }
}
