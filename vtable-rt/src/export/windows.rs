//! Identity on Windows, where each module has its own copy of a type record.

use crate::rtti::{image::Image, name::Name};
use core::{
    ffi::{CStr, c_char},
    ptr,
};

/// Recognises an exported class in C++'s RTTI.
pub struct Export {
    /// The class's name there.
    pub type_name: &'static CStr,
}

/// What each exported class puts in the section `.rdata$vtable.export.m`.
pub struct Lineage {
    /// What the destructor of every direct subclass calls.
    pub destructor: *const (),
    /// The names of the class and of its exported ancestors.
    pub type_names: &'static [&'static CStr],
}

// SAFETY: it points only to code and to data that nothing writes.
unsafe impl Sync for Lineage {}

// The linker sorts these sections by name, and may pad them with zeros.
#[unsafe(link_section = ".rdata$vtable.export.a")]
static FIRST: Option<&Lineage> = None;
#[unsafe(link_section = ".rdata$vtable.export.z")]
static LAST: Option<&Lineage> = None;

fn lineages() -> impl Iterator<Item = &'static Lineage> {
    let [first, last] = [&raw const FIRST, &raw const LAST].map(|it| it.expose_provenance());
    (first..last).step_by(size_of::<usize>()).filter_map(|address| {
        // SAFETY: the section holds nothing else, and a volatile read may go from static to static.
        unsafe { ptr::with_exposed_provenance::<Option<&Lineage>>(address).read_volatile() }
    })
}

impl Export {
    /// Whether `record` describes this very class: it lies in our module, or in one that imports
    /// the destructor of this class or of a subclass.
    ///
    /// # Safety
    /// `record` must be a type record, and `name` the C string in it.
    pub(crate) unsafe fn is_described_by(&self, record: *const u8, name: *const c_char) -> bool {
        // SAFETY: the caller promises a C string.
        let is_named_alike = unsafe { Name::new(self.type_name).is(name) };
        is_named_alike
            && Image::around(record).is_some_and(|module| {
                let mut below = lineages().filter(|it| it.type_names.contains(&self.type_name));
                Some(module) == Image::around(ptr::from_ref(self).cast())
                    || below.any(|it| module.imports(it.destructor) == Some(true))
            })
    }
}
