//! Reads the RTTI of a live object, whoever made it.

#[cfg(target_os = "linux")]
pub(crate) mod elf;
#[cfg(windows)]
pub(crate) mod image;
pub(crate) mod itanium;
pub(crate) mod microsoft;
#[cfg(all(windows, target_env = "gnu"))]
pub(crate) mod mingw;
pub(crate) mod name;
#[cfg(any(target_os = "linux", all(windows, target_env = "gnu")))]
mod stand_in;

use crate::{
    storage::route::Route,
    tables::{call::table_word, info::ClassInfo},
};
use core::{ffi::c_char, ops::ControlFlow};
use vtable_abi::Abi;

/// The word before each RTTI record of ours; the word before that points to the [`ClassInfo`].
///
/// It is no pointer and no field of any C++ record. Its middle bits stand for the compiler and the
/// release, on which the layout of `ClassInfo` depends: objects from another count as C++'s.
pub const MARK: isize =
    (0x9e00_0001_u32 | (vtable_macros::build_id!() & 0x00ff_fffe)) as i32 as isize;

/// The record in slot -1 of the table of `subobject`. Null in Itanium code built without RTTI.
///
/// # Safety
/// `subobject` must start with a vptr.
#[inline(always)]
pub(crate) unsafe fn record_of(subobject: *const u8) -> *const u8 {
    // SAFETY: both ABIs have slot -1.
    unsafe { table_word(subobject, -1) }.cast()
}

/// As [`record_of`], but null for an object without RTTI in either ABI. A Microsoft table then has
/// no slot -1, and the word before it belongs to something else.
///
/// # Safety
/// `subobject` must start with a vptr of that ABI.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(not(windows), allow(unused_variables))]
pub(crate) unsafe fn record_if_any(subobject: *const u8, abi: Abi) -> *const u8 {
    // SAFETY: the caller's promise. A table never starts its module, so the word is mapped.
    let record = unsafe { record_of(subobject) };
    #[cfg(windows)]
    if matches!(abi, Abi::Microsoft) && !image::is_locator(record) {
        return core::ptr::null();
    }
    record
}

/// Our records start in the second word of an aligned pair. Rounding down rather than subtracting
/// keeps a read of the first on the record's own page when the record is not ours. 0 for null.
#[inline(always)]
pub(crate) fn pair_of(record: *const u8) -> usize {
    // `map_addr` would cost every cast four more instructions.
    record.expose_provenance() & !(2 * size_of::<usize>() - 1)
}

/// The class that a record describes, if we made the record.
///
/// # Safety
/// `record` must be a non-null result of [`record_of`].
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn our_class(record: *const u8) -> Option<&'static ClassInfo> {
    let mark = core::ptr::with_exposed_provenance::<isize>(pair_of(record));
    // SAFETY: the word is mapped, and a volatile read may touch memory that Rust did not allocate.
    if unsafe { mark.read_volatile() } != MARK {
        return None;
    }
    // SAFETY: the mark is always preceded by the class's address.
    Some(unsafe { *mark.wrapping_sub(1).cast::<&'static ClassInfo>() })
}

/// The start of the most derived object that is alive around `subobject`.
///
/// # Safety
/// `subobject` must start with a vptr of that ABI, and `record` must be its [`record_of`].
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn top_of(subobject: *const u8, record: *const u8, abi: Abi) -> *const u8 {
    let distance = match abi {
        // SAFETY: slot -2 is offset-to-top.
        Abi::Itanium => unsafe { table_word(subobject, -2) }.addr() as isize,
        // SAFETY: slot -1 is a locator.
        Abi::Microsoft => unsafe { microsoft::offset_to_top(subobject, record) },
    };
    // SAFETY: the ABI promises that the object starts there.
    unsafe { subobject.offset(distance) }
}

/// A subobject of a live object, as some form of RTTI describes it.
pub(crate) trait Subobject: Copy {
    fn address(self) -> *const u8;

    /// Whether its class is `class`, whatever the type arguments.
    fn is(self, class: &ClassInfo) -> bool;

    /// Its type arguments, if its class is a generic cast target.
    fn instance(self) -> Option<&'static core::any::TypeId> {
        None
    }

    /// Each direct base, and whether it is public.
    fn bases(self) -> impl Iterator<Item = (Self, bool)>;

    /// Visits all parts of a complete object, quickly and in any order, and says whether the path
    /// to each is public. A virtual base may come up again. `None` if it gives up.
    fn each(self, _visit: impl FnMut(Self, bool) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        None
    }

    /// Something that stands for its class, if a walk that meets it again had better skip it.
    /// RTTI that spells out every path, as Microsoft's does, gains nothing by that.
    fn shared(self) -> Option<*const u8> {
        None
    }
}

/// RTTI that tells how to find a part of any object of a class. Only the cache of casts asks.
#[allow(dead_code, reason = "only some targets have the cache")]
pub(crate) trait Routed: Subobject {
    /// Visits the parts of a complete object that one [`Route`] reaches, at the least all that lie
    /// outside its virtual bases. `route` leads to `self`.
    fn each_route(self, route: Route, visit: &mut dyn FnMut(Self, Route));
}

/// The RTTI of one C++ ABI. Code that is generic in it is compiled only where it is used.
pub(crate) trait Foreign: Routed {
    const ABI: Abi;

    /// # Safety
    /// `record` must describe the live object at `top`, for as long as the result is used.
    unsafe fn at(record: *const u8, top: *const u8) -> Self;

    fn is_called(self, name: &name::Name) -> bool;

    /// Whether the RTTI says that `class` occurs more than once in this complete object.
    fn repeats(self, _class: &ClassInfo) -> bool {
        false
    }
}

/// Whether a record of C++'s describes `class`, as one that it mirrors or one that it exports.
///
/// # Safety
/// `record` must be a type record, and `name` the C string in it.
#[inline(always)]
unsafe fn describes(record: *const u8, name: *const c_char, class: &ClassInfo) -> bool {
    match (class.cpp_type_name, class.export) {
        // SAFETY: the caller's promise.
        (Some(mirrored), _) => unsafe { name::Name::new(mirrored).is(name) },
        // SAFETY: the caller's promise.
        (None, Some(export)) => unsafe { export.is_described_by(record, name) },
        (None, None) => false,
    }
}

/// Reads a `T` at `offset` bytes into RTTI or a table.
///
/// # Safety
/// The ABI must put a `T` there.
#[inline(always)]
pub(crate) unsafe fn read<T>(record: *const u8, offset: isize) -> T {
    // SAFETY: the caller's promise.
    unsafe { record.wrapping_offset(offset).cast::<T>().read() }
}
