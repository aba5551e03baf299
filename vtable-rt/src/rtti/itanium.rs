//! Itanium's `type_info` records (Itanium C++ ABI, section 2.9.5).

use super::{Foreign, Routed, Subobject, describes, name::Name, read, record_of};
use crate::{
    storage::route::Route,
    tables::{call::vptr, info::ClassInfo},
};
use core::{
    ffi::c_char,
    hint::cold_path,
    marker::PhantomData,
    mem::MaybeUninit,
    ops::{
        ControlFlow::{self, Break, Continue},
        Range,
    },
    ptr, slice,
};
use vtable_abi::Abi;

const WORD: isize = size_of::<usize>() as isize;
const VIRTUAL_BASE: isize = 1;
const PUBLIC_BASE: isize = 2;
const HAS_DIAMOND: u32 = 2;

/// The lengths of the names of `__si_class_type_info` and `__vmi_class_type_info`.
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
    #[inline]
    pub(crate) unsafe fn new(type_info: *const u8, address: *const u8) -> Self {
        Self { type_info, address }
    }

    #[allow(dead_code, reason = "some targets use it only with `alloc`")]
    #[inline]
    pub(crate) fn type_name<'a>(self) -> &'a core::ffi::CStr {
        // SAFETY: by `new`'s contract.
        let name = unsafe { name_of(self.type_info) };
        // SAFETY: the name is a C string.
        unsafe { core::ffi::CStr::from_ptr(name) }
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

    /// The base of a `__si_class_type_info`, which is public and not virtual.
    #[inline(always)]
    fn only_base(self) -> Option<Self> {
        // SAFETY: this form has one base, at offset 0, after the name.
        let type_info = (self.form() == SINGLE).then(|| unsafe { read(self.type_info, 2 * WORD) });
        Some(Self { type_info: type_info?, ..self })
    }

    /// Visits it and each [`Self::only_base`] in turn, and returns the last.
    #[inline(always)]
    fn chain(
        mut self,
        is_public: bool,
        visit: &mut impl FnMut(Self, bool) -> ControlFlow<()>,
    ) -> ControlFlow<(), Self> {
        loop {
            visit(self, is_public)?;
            let Some(base) = self.only_base() else { return Continue(self) };
            self = base;
        }
    }

    /// The bases of a `__vmi_class_type_info`.
    #[inline(always)]
    fn listed<'a>(self) -> &'a [BaseEntry] {
        if self.form() != LISTED {
            return &[];
        }
        // SAFETY: this form has flags and then a count after the name.
        let count: u32 = unsafe { read(self.type_info, 2 * WORD + 4) };
        let first = self.type_info.wrapping_offset(2 * WORD + 8);
        // SAFETY: the list follows.
        unsafe { slice::from_raw_parts(first.cast(), count as usize) }
    }

    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn lists_virtual_base(self) -> bool {
        self.listed().iter().any(BaseEntry::is_virtual)
    }

    /// One of those that are [`Self::listed`].
    #[inline(always)]
    fn base(self, entry: &BaseEntry) -> Self {
        let mut offset = entry.offset_and_flags >> 8;
        if entry.is_virtual() {
            // SAFETY: a class with a virtual base starts with a vptr.
            let table = unsafe { vptr(self.address) };
            // SAFETY: for a virtual base the number locates its offset in that table.
            offset = unsafe { read(table.cast(), offset) };
        }
        Self { type_info: entry.type_info, address: self.address.wrapping_offset(offset) }
    }
}

#[repr(C)]
struct BaseEntry {
    type_info: *const u8,
    offset_and_flags: isize,
}

impl BaseEntry {
    #[inline(always)]
    fn is_virtual(&self) -> bool {
        self.offset_and_flags & VIRTUAL_BASE != 0
    }

    #[inline(always)]
    fn is_public(&self) -> bool {
        self.offset_and_flags & PUBLIC_BASE != 0
    }
}

/// How many bases a [`Queue`] takes in all. That also bounds the paths through stacked diamonds.
const QUEUE_LENGTH: usize = 96;

/// Bases that wait for their visit. Pointers take fewer instructions than indices would.
struct Queue<'a> {
    next: *mut Part,
    free: Range<*mut Part>,
    room: PhantomData<&'a mut Part>,
}

impl<'a> Queue<'a> {
    #[inline(always)]
    fn new(room: &'a mut [MaybeUninit<Part>]) -> Self {
        let Range { start, end } = room.as_mut_ptr_range();
        Self { next: start.cast(), free: start.cast()..end.cast(), room: PhantomData }
    }

    #[inline(always)]
    fn push(&mut self, part: Part) -> Option<()> {
        if self.free.start == self.free.end {
            return None;
        }
        // SAFETY: there is room.
        unsafe { self.free.start.write(part) };
        self.free.start = self.free.start.wrapping_add(1);
        Some(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Part> {
        if self.next == self.free.start {
            return None;
        }
        // SAFETY: `push` has written it.
        let part = unsafe { self.next.read() };
        self.next = self.next.wrapping_add(1);
        Some(part)
    }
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

impl Foreign for Part {
    const ABI: Abi = Abi::Itanium;

    #[inline(always)]
    unsafe fn at(type_info: *const u8, address: *const u8) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::new(type_info, address) }
    }

    #[inline(always)]
    fn is_called(self, wanted: &Name) -> bool {
        // SAFETY: this is a `type_info`.
        let name = unsafe { name_of(self.type_info) };
        // SAFETY: its name is a C string.
        unsafe { wanted.is(name) }
    }
}

impl Routed for Part {
    /// RTTI has no route to a virtual base that only another virtual base lists.
    #[inline]
    fn each_route(self, route: Route, visit: &mut dyn FnMut(Self, Route)) {
        visit(self, route);
        if let Some(base) = self.only_base() {
            base.each_route(route, visit);
        }
        for entry in self.listed() {
            let offset = entry.offset_and_flags >> 8;
            let onward = match u32::try_from(route.offset) {
                _ if !entry.is_virtual() => {
                    Route { offset: route.offset + offset as usize, ..route }
                }
                Ok(pointer) if !route.is_virtual() => {
                    Route { pointer, entry: (offset / WORD) as i32, offset: 0 }
                }
                _ => continue,
            };
            self.base(entry).each_route(onward, visit);
        }
    }
}

impl Subobject for Part {
    #[inline]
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

    #[inline]
    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        let listed = self.listed().iter().map(move |entry| (self.base(entry), entry.is_public()));
        self.only_base().map(|base| (base, true)).into_iter().chain(listed)
    }

    /// Uses queues, because calls would cost more than the visits.
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(Self, bool) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        let mut room = [[const { MaybeUninit::uninit() }; QUEUE_LENGTH]; 2];
        let [public, hidden] = &mut room;
        let (mut public, mut hidden) = (Queue::new(public), Queue::new(hidden));
        let (mut next, mut last_virtual) = (Some(self), ptr::null());
        while let Some(part) = next {
            let Continue(fork) = part.chain(true, &mut visit) else { return Some(Break(())) };
            for entry in fork.listed() {
                if entry.is_virtual() && entry.type_info == last_virtual {
                    continue;
                } else if !entry.is_public() {
                    cold_path();
                    hidden.push(fork.base(entry))?;
                    continue;
                } else if entry.is_virtual() {
                    last_virtual = entry.type_info;
                }
                public.push(fork.base(entry))?;
            }
            next = public.pop();
        }
        while let Some(part) = hidden.pop() {
            cold_path();
            let Continue(fork) = part.chain(false, &mut visit) else { return Some(Break(())) };
            for entry in fork.listed() {
                hidden.push(fork.base(entry))?;
            }
        }
        Some(Continue(()))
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
