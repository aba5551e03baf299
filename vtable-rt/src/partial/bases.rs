//! Compares the declared bases of a partial class with those in its real RTTI.
//!
//! A subclass's RTTI lists what is declared. C++ could not cast it from a base that is missing.

use crate::{
    inspect::name::readable,
    rtti::{self, Subobject, itanium, microsoft},
    tables::{Word, info::ClassInfo},
};
use alloc::{format, string::String};
use core::{ffi::CStr, ptr};
use vtable_abi::Abi;

/// A subobject that can be walked without an object, at an address that is its offset.
trait Described: Subobject {
    fn name(self) -> &'static CStr;
    fn has_virtual_base(self) -> bool;
}

impl Described for itanium::Part {
    #[inline]
    fn name(self) -> &'static CStr {
        self.type_name()
    }

    #[inline]
    fn has_virtual_base(self) -> bool {
        self.lists_virtual_base()
    }
}

impl Described for microsoft::Part {
    #[inline]
    fn name(self) -> &'static CStr {
        self.type_name()
    }

    #[inline]
    fn has_virtual_base(self) -> bool {
        self.bases().any(|(base, _)| base.is_in_virtual_base())
    }
}

/// Says what the declaration of `class` lacks, if anything.
///
/// # Safety
/// `table` must be slot 0 of the first table of a class that C++ defines.
#[inline]
pub(super) unsafe fn check(class: &ClassInfo, table: *const Word) -> Result<(), String> {
    // SAFETY: the variable stands for a vptr.
    let record = unsafe { rtti::record_if_any(ptr::from_ref(&table).cast(), class.abi) };
    if record.is_null() || class.cpp_type_name.is_none() {
        return Ok(());
    }
    match class.abi {
        // SAFETY: only the way to a virtual base reads the object, and `walk` stops before one.
        Abi::Itanium => walk(unsafe { itanium::Part::new(record, ptr::null()) }, class),
        // SAFETY: as above.
        Abi::Microsoft => walk(unsafe { microsoft::Part::new(record, ptr::null()) }, class),
    }
}

fn walk(part: impl Described, class: &ClassInfo) -> Result<(), String> {
    let (name, offset) =
        (readable(&part.name().to_string_lossy(), class.abi), part.address().addr());
    if !declares(class, part, offset) {
        let name = match class.abi {
            Abi::Microsoft if part.name().to_bytes().starts_with(b".?AU") => {
                format!("struct {name}")
            }
            _ => name,
        };
        return Err(format!("its RTTI has `{name}` at {offset:#x}, which is not declared"));
    }
    if part.has_virtual_base() {
        return Err(format!("`{name}` has a virtual base"));
    }
    part.bases().try_for_each(|(base, _)| walk(base, class))
}

/// A class without a `name` stands for whatever is at its offset.
fn declares(class: &ClassInfo, part: impl Subobject, offset: usize) -> bool {
    (offset == 0 && (class.cpp_type_name.is_none() || part.is(class)))
        || class.bases.iter().any(|base| {
            offset.checked_sub(base.route.offset).is_some_and(|at| declares(base.class, part, at))
        })
}
