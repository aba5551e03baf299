//! Microsoft's Complete Object Locator and the base list that it leads to.

use super::{Subobject, describes, read};
use crate::info::ClassInfo;
use core::ffi::c_char;

const REPEATED_BASE: u32 = 2;
const NON_PUBLIC_BASE: u32 = 4;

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

    fn descriptor(self) -> BaseDescriptor {
        // SAFETY: `entry` stays within the list.
        let Reference(descriptor) = unsafe { *self.entry };
        // SAFETY: the list refers to base descriptors.
        unsafe { read(self.image.wrapping_add(descriptor as usize), 0) }
    }

    /// A type descriptor holds its name after two pointers.
    fn name(self) -> *const c_char {
        let name = self.descriptor().type_descriptor.0 as usize + 2 * size_of::<usize>();
        self.image.wrapping_add(name).cast()
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn type_name<'a>(self) -> &'a core::ffi::CStr {
        // SAFETY: the name is a C string.
        unsafe { core::ffi::CStr::from_ptr(self.name()) }
    }

    #[cfg(feature = "std")]
    pub(crate) fn is_in_virtual_base(self) -> bool {
        self.descriptor().vbptr_offset >= 0
    }

    /// Whether `class` occurs more than once among the bases of the complete object.
    pub(crate) fn repeats(self, class: &ClassInfo) -> bool {
        let below = 1..=self.descriptor().bases_below as usize;
        (below.map(|index| Self { entry: self.entry.wrapping_add(index), ..self }))
            .any(|base| base.descriptor().attributes & REPEATED_BASE != 0 && base.is(class))
    }

    /// The entry after this one's bases.
    fn end(self) -> *const Reference {
        self.entry.wrapping_add(1 + self.descriptor().bases_below as usize)
    }
}

impl Subobject for Part {
    fn address(self) -> *const u8 {
        let BaseDescriptor { mut offset, vbptr_offset, vbtable_offset, .. } = self.descriptor();
        if vbptr_offset >= 0 {
            // SAFETY: the descriptor says where the object has a vbptr.
            let vbtable = unsafe { read(self.top, vbptr_offset as isize) };
            // SAFETY: and where its table has the virtual base's offset.
            offset += vbptr_offset + unsafe { read::<i32>(vbtable, vbtable_offset as isize) };
        }
        self.top.wrapping_offset(offset as isize)
    }

    fn is(self, class: &ClassInfo) -> bool {
        let record = self.image.wrapping_add(self.descriptor().type_descriptor.0 as usize);
        // SAFETY: the name is the C string in that record.
        unsafe { describes(record, self.name(), class) }
    }

    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        let end = self.end();
        let at = move |entry: *const Reference| (entry < end).then_some(Self { entry, ..self });
        core::iter::successors(at(self.entry.wrapping_add(1)), move |base| at(base.end()))
            .map(|base| (base, base.descriptor().attributes & NON_PUBLIC_BASE == 0))
    }
}
