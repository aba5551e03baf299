//! Gives each `type_info` record of this module a table that works, before any constructor runs.

use super::{
    Subobject,
    itanium::Part,
    read,
    stand_in::{self, Form},
};
use core::{
    ptr, slice,
    sync::atomic::{AtomicPtr, Ordering::Relaxed},
};
use vtable_abi::Abi;

/// What each record adds to the section `vtable_type_info`.
#[repr(C)]
struct Entry {
    /// From this entry to the record.
    distance: i32,
    form: Form,
}

const PREFIX: usize = Abi::Itanium.table_prefix();
const LIBCXX_SLOTS: usize = 8;
const SEARCH_BELOW_DST: usize = 6;

#[used]
#[unsafe(link_section = ".init_array.00099")]
static BIND: unsafe extern "C" fn() = bind_records;

/// Public so that each class can refer to it.
///
/// # Safety
/// Only the loader may call it.
pub unsafe extern "C" fn bind_records() {
    if is_linked_to_libstdcxx() {
        return;
    }
    let mut entry = weak_address!("__start_vtable_type_info").cast::<Entry>();
    let end = weak_address!("__stop_vtable_type_info").cast();
    let mut by_form = [None; 3];
    while entry < end {
        // SAFETY: the section holds nothing but entries.
        let Entry { distance, form } = unsafe { entry.read() };
        let record = entry.wrapping_byte_offset(distance as isize).expose_provenance();
        // SAFETY: a record is writable and starts with its vptr, and no object exists yet.
        let vptr = unsafe { &mut *ptr::with_exposed_provenance_mut(record) };
        if !stand_in::fill_if_missing(vptr, form) {
            // SAFETY: the linker has found the runtime's table.
            *vptr = *by_form[form.index()].get_or_insert_with(|| unsafe { by_name(*vptr, form) });
        }
        entry = entry.wrapping_add(1);
    }
}

/// Whether every record has a table that works as it is, so that none need be touched.
fn is_linked_to_libstdcxx() -> bool {
    let tables = [
        weak_address!("_ZTVN10__cxxabiv117__class_type_infoE"),
        weak_address!("_ZTVN10__cxxabiv120__si_class_type_infoE"),
        weak_address!("_ZTVN10__cxxabiv121__vmi_class_type_infoE"),
    ];
    let first_slots = |table: *mut ()| table.cast::<*const ()>().wrapping_add(PREFIX);
    // SAFETY: the linker has found the runtime's table.
    tables.into_iter().all(|it| !it.is_null() && !unsafe { is_from_libcxx(first_slots(it)) })
}

/// libc++abi compares the addresses of names, which a library that is loaded at run time does not
/// share with us. For that runtime this returns a copy of `table` whose general search compares
/// their text.
///
/// # Safety
/// `table` must be the runtime's table for that form.
unsafe fn by_name(table: *const *const (), form: Form) -> *const *const () {
    const WORDS: usize = PREFIX + LIBCXX_SLOTS;
    static COPIES: [[AtomicPtr<()>; WORDS]; 3] =
        [const { [const { AtomicPtr::new(ptr::null_mut()) }; WORDS] }; 3];

    // SAFETY: the caller's promise.
    if !unsafe { is_from_libcxx(table) } {
        return table;
    }
    // SAFETY: libc++abi's tables have that many words.
    let words = unsafe { slice::from_raw_parts(table.wrapping_sub(PREFIX), WORDS) };
    let copy = &COPIES[form.index()];
    for (to, from) in copy.iter().zip(words) {
        to.store(from.cast_mut(), Relaxed);
    }
    copy[PREFIX + SEARCH_BELOW_DST].store(stand_in::search_below_dst as _, Relaxed);
    copy.as_ptr().wrapping_add(PREFIX).cast()
}

/// Asks the table itself, because a process may have both runtimes.
///
/// # Safety
/// `table` must be a runtime's table for some form.
unsafe fn is_from_libcxx(table: *const *const ()) -> bool {
    fn has_shim(class: Part) -> bool {
        class.type_name() == c"N10__cxxabiv116__shim_type_infoE"
            || class.bases().any(|(base, _)| has_shim(base))
    }
    // SAFETY: every table has slot -1.
    let class: *const u8 = unsafe { read(table.cast(), -(size_of::<usize>() as isize)) };
    // SAFETY: these classes have no virtual base, so nothing reads the object.
    !class.is_null() && has_shim(unsafe { Part::new(class, ptr::null()) })
}
