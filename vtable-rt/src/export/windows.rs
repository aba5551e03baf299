//! Identity on Windows, where each module has its own copy of a type record.

use crate::rtti::{has_name, image::Image};
use core::ffi::{CStr, c_char};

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
        let is_named_alike = unsafe { has_name(self.type_name, name) };
        is_named_alike
            && Image::around(record).is_some_and(|module| {
                Some(module) == Image::around(self.destructor.cast())
                    || module.imports(self.destructor) == Some(true)
            })
    }
}
