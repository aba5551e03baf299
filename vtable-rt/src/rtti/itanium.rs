//! Itanium's `type_info` records (Itanium C++ ABI, section 2.9.5).

use super::{Subobject, describes, name::Name, read, record_of};
use crate::info::ClassInfo;
use core::ffi::c_char;

const WORD: isize = size_of::<usize>() as isize;
const VIRTUAL_BASE: isize = 1;
const PUBLIC_BASE: isize = 2;
const HAS_DIAMOND: u32 = 2;

/// The lengths of the names of `__class_type_info` and its `si` and `vmi` subclasses.
const ROOT: [u8; 2] = *b"17";
const SINGLE: [u8; 2] = *b"20";
const LISTED: [u8; 2] = *b"21";

/// A subobject of an object that C++ made.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    type_info: *const u8,
    address: *const u8,
}

impl Part {
    /// # Safety
    /// `type_info` must describe the live object at `address`, for as long as the result is used.
    pub(crate) unsafe fn new(type_info: *const u8, address: *const u8) -> Self {
        Self { type_info, address }
    }

    #[allow(dead_code, reason = "some targets use it only with `alloc`")]
    pub(crate) fn type_name<'a>(self) -> &'a core::ffi::CStr {
        // SAFETY: by `new`'s contract.
        let name = unsafe { name_of(self.type_info) };
        // SAFETY: the name is a C string.
        unsafe { core::ffi::CStr::from_ptr(name) }
    }

    #[inline(always)]
    pub(crate) fn is_called(self, wanted: Name) -> bool {
        // SAFETY: by `new`'s contract this is a `type_info`.
        let name = unsafe { name_of(self.type_info) };
        // SAFETY: its name is a C string.
        unsafe { wanted.is(name) }
    }

    /// A record's own class gives its form. Names, unlike addresses, hold across libraries.
    #[inline(always)]
    fn form(self) -> [u8; 2] {
        // SAFETY: a `type_info` is a polymorphic object of a library that has RTTI.
        let class = unsafe { record_of(self.type_info) };
        // SAFETY: as above.
        let name = unsafe { name_of(class) };
        // SAFETY: the ABI has three forms, all in this namespace.
        unsafe { read(name.cast(), "N10__cxxabiv1".len() as isize) }
    }

    /// The length of its list of bases, if it is a `__vmi_class_type_info`.
    #[inline(always)]
    fn listed(self) -> u32 {
        // SAFETY: this form has flags and then a count after the name.
        if self.form() == LISTED { unsafe { read(self.type_info, 2 * WORD + 4) } } else { 0 }
    }

    /// Entry number `index` of that list, which must have that many.
    #[inline(always)]
    fn entry(self, index: u32) -> BaseEntry {
        // SAFETY: the list follows the vptr, the name and two 32-bit numbers.
        unsafe { read(self.type_info, 2 * WORD + 8 + 2 * WORD * index as isize) }
    }

    #[cfg(feature = "std")]
    pub(crate) fn lists_virtual_base(self) -> bool {
        (0..self.listed()).any(|index| self.entry(index).offset_and_flags & VIRTUAL_BASE != 0)
    }

    #[inline(always)]
    fn listed_base(self, index: u32) -> (Self, bool) {
        let BaseEntry { type_info, offset_and_flags: flags } = self.entry(index);
        let mut offset = flags >> 8;
        if flags & VIRTUAL_BASE != 0 {
            // SAFETY: a class with a virtual base starts with a vptr.
            let table = unsafe { read(self.address, 0) };
            // SAFETY: for a virtual base the number locates its offset in that table.
            offset = unsafe { read(table, offset) };
        }
        (
            Self { type_info, address: self.address.wrapping_offset(offset) },
            flags & PUBLIC_BASE != 0,
        )
    }
}

#[repr(C)]
struct BaseEntry {
    type_info: *const u8,
    offset_and_flags: isize,
}

/// # Safety
/// `type_info` must be a `std::type_info`.
#[inline(always)]
unsafe fn name_of(type_info: *const u8) -> *const c_char {
    // SAFETY: the name follows the vptr.
    let mut name: *const c_char = unsafe { read(type_info, WORD) };
    if cfg!(all(target_vendor = "apple", target_arch = "aarch64")) {
        // The top bit is a flag there.
        name = name.map_addr(|address| address & (usize::MAX >> 1));
    }
    name
}

impl Subobject for Part {
    fn address(self) -> *const u8 {
        self.address
    }

    #[inline(always)]
    fn is(self, class: &ClassInfo) -> bool {
        // SAFETY: by `new`'s contract this is a `type_info`.
        let name = unsafe { name_of(self.type_info) };
        // SAFETY: its name is a C string.
        unsafe { describes(self.type_info, name, class) }
    }

    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        let only = self.only_base().map(|base| (base, true));
        only.into_iter().chain(self.several_bases())
    }

    #[inline(always)]
    fn several_bases(self) -> impl Iterator<Item = (Self, bool)> {
        (0..self.listed()).map(move |index| self.listed_base(index))
    }

    #[inline(always)]
    fn only_base(self) -> Option<Self> {
        // SAFETY: this form has one base, at offset 0, after the name.
        let type_info = (self.form() == SINGLE).then(|| unsafe { read(self.type_info, 2 * WORD) });
        Some(Self { type_info: type_info?, ..self })
    }

    #[inline(always)]
    fn is_root(self) -> bool {
        self.form() == ROOT
    }

    fn is_virtual_base(self, index: usize) -> bool {
        let index = index as u32;
        index < self.listed() && self.entry(index).offset_and_flags & VIRTUAL_BASE != 0
    }

    /// A record that lists bases starts each fork, and says whether two paths meet again below it.
    #[inline(always)]
    fn shared(self) -> Option<*const u8> {
        // SAFETY: this form has flags after the name.
        let flags = || unsafe { read::<u32>(self.type_info, 2 * WORD) };
        (self.form() == LISTED && flags() & HAS_DIAMOND != 0).then_some(self.type_info)
    }
}

/// Exports every type name from a `cdylib`, where the dynamic linker merges it with the host's.
/// libc++ compares names by address, and rustc hides the symbols that it did not define. It does
/// list this one in the linker's version script, where it is a pattern. The version keeps two
/// releases of this crate from defining one symbol.
#[cfg(target_os = "linux")]
#[unsafe(export_name = concat!("_ZT[S", env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"), "]*"))]
static EXPORT_TYPE_NAMES: u8 = 0;
