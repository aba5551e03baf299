//! Identity where the dynamic linker gives each symbol one definition.

use core::ffi::c_char;

/// Recognises an exported class in C++'s RTTI.
pub struct Export {
    /// The record in our tables, which those of our other classes point to.
    pub private: *const u8,
    /// The record that C++ points to. A program may have moved it into its own image.
    pub shared: *const u8,
    /// Holds the `private` of the library whose definition of the class is in force.
    pub owner: *const *const u8,
}

// SAFETY: it points only to data that nothing writes once the program runs.
unsafe impl Sync for Export {}

impl Export {
    /// Whether `record` describes this very class.
    ///
    /// # Safety
    /// `record` must be a type record, and `_name` the C string in it.
    pub(crate) unsafe fn is_described_by(&self, record: *const u8, _name: *const c_char) -> bool {
        // SAFETY: the class's RTTI defines the word.
        record == self.private || (record == self.shared && unsafe { *self.owner } == self.private)
    }
}
