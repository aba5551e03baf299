//! Identity on Windows, where each module has its own copy of a type record.

use crate::rtti::{has_name, image::module_of, read};
use core::{
    ffi::{CStr, c_char},
    slice,
};

/// Where the DOS header has the offset of the PE header.
const PE_HEADER: isize = 0x3c;
/// Where the PE header has the offset and size of the import address table.
const IMPORT_ADDRESSES: isize =
    24 + if cfg!(target_pointer_width = "64") { 112 } else { 96 } + 12 * 8;

/// Recognises an exported class in C++'s RTTI.
pub struct Export {
    /// The class's name there.
    pub type_name: &'static CStr,
    /// What the destructor of every direct subclass calls.
    pub destructor: *const (),
}

impl Export {
    /// Whether `record` describes this very class: its module defines or imports our destructor.
    ///
    /// # Safety
    /// `record` must be a type record, and `name` the C string in it.
    pub(crate) unsafe fn is_described_by(&self, record: *const u8, name: *const c_char) -> bool {
        // SAFETY: the caller promises a C string.
        if !unsafe { has_name(self.type_name, name) } {
            return false;
        }
        let module = module_of(record);
        module == module_of(self.destructor.cast())
            // SAFETY: the module stays loaded while objects point to its records.
            || (!module.is_null() && unsafe { imports(module) }.contains(&self.destructor))
    }
}

/// # Safety
/// `module` must be the start of a module that stays loaded.
unsafe fn imports<'a>(module: *const u8) -> &'a [*const ()] {
    // SAFETY: a module starts with its headers.
    let header: u32 = unsafe { read(module, PE_HEADER) };
    // SAFETY: as above.
    let [start, size]: [u32; 2] = unsafe { read(module, header as isize + IMPORT_ADDRESSES) };
    let first = module.wrapping_add(start as usize).cast();
    // SAFETY: the loader has filled the table.
    unsafe { slice::from_raw_parts(first, size as usize / size_of::<usize>()) }
}
