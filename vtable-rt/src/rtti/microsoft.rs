//! Microsoft's Complete Object Locator and the base list that it leads to.

use super::{Foreign, Routed, Subobject, describes, name::Name, read};
use crate::{storage::route::Route, tables::info::ClassInfo};
use core::{ffi::c_char, ops::ControlFlow};
use vtable_abi::Abi;

const REPEATED_BASE: u32 = 2;
const NON_PUBLIC_BASE: u32 = 4;
/// That, or one of the two flags of the classes below such a base.
const NON_PUBLIC_PATH: u32 = NON_PUBLIC_BASE | 1 | 8;

/// A pointer on x86, and elsewhere an offset from the start of the image.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Reference(u32);

#[repr(C)]
struct Locator {
    signature: u32,
    vfptr_offset: i32,
    vtordisp_offset: i32,
    type_descriptor: Reference,
    hierarchy: Reference,
}

#[repr(C)]
struct BaseDescriptor {
    type_descriptor: Reference,
    bases_below: u32,
    offset: i32,
    vbptr_offset: i32,
    vbtable_offset: i32,
    attributes: u32,
}

/// # Safety
/// `locator` must be slot -1 of the table of the live `subobject`.
#[inline(always)]
pub(super) unsafe fn offset_to_top(subobject: *const u8, locator: *const u8) -> isize {
    // SAFETY: the caller's promise.
    let Locator { vfptr_offset, vtordisp_offset, .. } = unsafe { read(locator, 0) };
    let displacement: i32 = match vtordisp_offset {
        0 => 0,
        // SAFETY: the locator says that a vtordisp lies that far before the subobject.
        _ => unsafe { read(subobject, -vtordisp_offset as isize) },
    };
    -(vfptr_offset + displacement) as isize
}

/// Whether the distance to the top depends on the object.
///
/// # Safety
/// `locator` must be slot -1 of a table.
#[allow(dead_code, reason = "only some targets have the cache")]
#[inline]
pub(crate) unsafe fn has_vtordisp(locator: *const u8) -> bool {
    // SAFETY: the caller's promise.
    unsafe { read::<Locator>(locator, 0) }.vtordisp_offset != 0
}

/// A subobject of an object that C++ made: an entry in its class's depth-first list of bases.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    image: *const u8,
    entry: *const Reference,
    top: *const u8,
}

impl Part {
    /// # Safety
    /// `locator` must describe the live, complete object at `top`, for as long as the result is used.
    #[inline]
    pub(crate) unsafe fn new(locator: *const u8, top: *const u8) -> Self {
        // SAFETY: the caller's promise.
        let Locator { signature, hierarchy, .. } = unsafe { read(locator, 0) };
        let own_reference = match signature {
            0 => locator.addr(),
            // SAFETY: a locator with relative references ends with one to itself.
            _ => (unsafe { read::<u32>(locator, size_of::<Locator>() as isize) }) as usize,
        };
        let image = locator.wrapping_sub(own_reference);
        // SAFETY: the list is the hierarchy's fourth field.
        let Reference(list) = unsafe { read(image.wrapping_add(hierarchy.0 as usize), 12) };
        Self { image, entry: image.wrapping_add(list as usize).cast(), top }
    }

    #[inline]
    fn descriptor(self) -> BaseDescriptor {
        // SAFETY: `entry` stays within the list.
        let Reference(descriptor) = unsafe { *self.entry };
        // SAFETY: the list refers to base descriptors.
        unsafe { read(self.image.wrapping_add(descriptor as usize), 0) }
    }

    /// A type descriptor holds its name after two pointers.
    #[inline]
    fn name(self) -> *const c_char {
        let name = self.descriptor().type_descriptor.0 as usize + 2 * size_of::<usize>();
        self.image.wrapping_add(name).cast()
    }

    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn type_name<'a>(self) -> &'a core::ffi::CStr {
        // SAFETY: the name is a C string.
        unsafe { core::ffi::CStr::from_ptr(self.name()) }
    }

    /// The way here from the top.
    #[inline]
    fn route(self) -> Route {
        let BaseDescriptor { offset, vbptr_offset, vbtable_offset, .. } = self.descriptor();
        let fixed = Route::fixed(offset as usize);
        match u32::try_from(vbptr_offset) {
            Ok(pointer) => Route { pointer, entry: vbtable_offset / 4, ..fixed },
            Err(_) => fixed,
        }
    }

    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn is_in_virtual_base(self) -> bool {
        self.route().is_virtual()
    }

    /// It and all below it.
    #[inline(always)]
    fn list(self) -> impl Iterator<Item = Self> {
        let count = 1 + self.descriptor().bases_below as usize;
        (0..count).map(move |index| Self { entry: self.entry.wrapping_add(index), ..self })
    }

    /// The entry after this one's bases.
    #[inline]
    fn end(self) -> *const Reference {
        self.entry.wrapping_add(1 + self.descriptor().bases_below as usize)
    }
}

impl Foreign for Part {
    const ABI: Abi = Abi::Microsoft;

    #[inline(always)]
    unsafe fn at(locator: *const u8, top: *const u8) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::new(locator, top) }
    }

    #[inline(always)]
    fn is_called(self, wanted: &Name) -> bool {
        // SAFETY: the name is a C string.
        unsafe { wanted.is(self.name()) }
    }

    #[inline]
    fn repeats(self, class: &ClassInfo) -> bool {
        self.list().any(|base| base.descriptor().attributes & REPEATED_BASE != 0 && base.is(class))
    }
}

impl Routed for Part {
    #[inline]
    fn each_route(self, _: Route, visit: &mut dyn FnMut(Self, Route)) {
        self.list().for_each(|part| visit(part, part.route()));
    }
}

impl Subobject for Part {
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(Self, bool) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        let is_public = |part: Self| part.descriptor().attributes & NON_PUBLIC_PATH == 0;
        Some(self.list().try_for_each(|part| visit(part, is_public(part))))
    }

    #[inline]
    fn address(self) -> *const u8 {
        // SAFETY: the route is one of the class of the live object.
        unsafe { self.route().follow(self.top) }
    }

    #[inline]
    fn is(self, class: &ClassInfo) -> bool {
        let record = self.image.wrapping_add(self.descriptor().type_descriptor.0 as usize);
        // SAFETY: the name is the C string in that record.
        unsafe { describes(record, self.name(), class) }
    }

    #[inline]
    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        let end = self.end();
        let at = move |entry: *const Reference| (entry < end).then_some(Self { entry, ..self });
        core::iter::successors(at(self.entry.wrapping_add(1)), move |base| at(base.end()))
            .map(|base| (base, base.descriptor().attributes & NON_PUBLIC_BASE == 0))
    }
}
