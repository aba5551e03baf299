//! What a thunk does to `this` or to a covariant result, as types that slot functions are generic in.

use crate::storage::route::Route;

/// A change of address.
#[derive(Clone, Copy)]
pub struct Adjustment {
    /// First, subtract the vtordisp that lies this many bytes before, unless it is 0.
    vtordisp: usize,
    /// Then add this.
    fixed: isize,
    /// Then follow this. An Itanium vcall offset is read just as a vbase offset is.
    then: Route,
}

impl Adjustment {
    /// An adjustment of its three parts.
    pub const fn new(vtordisp: usize, fixed: isize, then: Route) -> Self {
        Self { vtordisp, fixed, then }
    }

    /// # Safety
    /// `this` must be the live subobject that the adjustment was made for.
    #[inline(always)]
    pub(crate) unsafe fn apply(self, mut this: *const u8) -> *const u8 {
        if self.vtordisp != 0 {
            // SAFETY: every constructor sets the vtordisps of its class.
            let displacement: i32 = unsafe { *this.wrapping_sub(self.vtordisp).cast() };
            this = this.wrapping_offset(-displacement as isize);
        }
        // SAFETY: the fixed part leads to the subobject that the route starts from.
        unsafe { self.then.follow(this.wrapping_offset(self.fixed)) }
    }

    pub(crate) const fn route(self) -> Route {
        self.then
    }
}

/// An `Adjustment` as a type.
pub trait Thunk {
    /// The adjustment.
    const ADJUSTMENT: Adjustment;

    /// Makes it.
    ///
    /// # Safety
    /// `this` must be the live subobject that the adjustment was made for.
    #[inline(always)]
    unsafe fn apply(this: *const u8) -> *const u8 {
        // SAFETY: the caller's promise.
        unsafe { Self::ADJUSTMENT.apply(this) }
    }
}

/// Adds a fixed number of bytes.
pub struct Shift<const BYTES: isize>;

/// Changes nothing.
pub type Stay = Shift<0>;

impl<const BYTES: isize> Thunk for Shift<BYTES> {
    const ADJUSTMENT: Adjustment = Adjustment::new(0, BYTES, Route::HERE);

    /// Spares a debug build the general case.
    #[inline(always)]
    unsafe fn apply(this: *const u8) -> *const u8 {
        if const { BYTES == 0 } { this } else { this.wrapping_offset(BYTES) }
    }
}

/// Any adjustment. Spelling out the numbers lets subclasses share a function wherever they agree.
pub struct Adjust<
    const VTORDISP: usize,
    const FIXED: isize,
    const POINTER: usize,
    const ENTRY: i32,
    const OFFSET: usize,
>;

impl<
    const VTORDISP: usize,
    const FIXED: isize,
    const POINTER: usize,
    const ENTRY: i32,
    const OFFSET: usize,
> Thunk for Adjust<VTORDISP, FIXED, POINTER, ENTRY, OFFSET>
{
    const ADJUSTMENT: Adjustment = Adjustment::new(
        VTORDISP,
        FIXED,
        Route { pointer: POINTER as u32, entry: ENTRY, offset: OFFSET },
    );
}

/// The `ENTRY` and `OFFSET` of the [`Adjust`] that converts a covariant result alike.
pub const fn conversion_parts<Conversion: Thunk>() -> (i32, usize) {
    (Conversion::ADJUSTMENT.then.entry, Conversion::ADJUSTMENT.then.offset)
}
