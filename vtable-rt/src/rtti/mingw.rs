//! Connects `type_info` records to the libstdc++ DLL.
//!
//! A record refers weakly to the table of its `__cxxabiv1` class, so that a program without C++
//! links. The linker imports nothing for a weak reference, so each record looks for the table
//! itself, before any C++ constructor runs, and failing that takes a stand-in.

use super::stand_in::{self, Form};
use core::{
    ffi::{c_char, c_void},
    ptr,
};
use vtable_abi::Abi;

/// `GET_MODULE_HANDLE_EX_FLAG_PIN`: the DLL stays loaded from then on.
const PIN: u32 = 1;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleExA(flags: u32, name: *const c_char, module: &mut *mut c_void) -> i32;
    fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *const *const ();
}

/// Points the `vptr` of a record of that `form` into the DLL's `table`, if the process has that DLL.
///
/// # Safety
/// `table` must be a C string, which names the table of that form.
pub unsafe extern "C" fn bind_type_info(
    vptr: &mut *const *const (),
    table: *const c_char,
    form: Form,
) {
    stand_in::fill_if_missing(vptr, form);
    let mut module = ptr::null_mut();
    // SAFETY: the name is a C string.
    if unsafe { GetModuleHandleExA(PIN, c"libstdc++-6.dll".as_ptr(), &mut module) } == 0 {
        return;
    }
    // SAFETY: the module is loaded, and the caller promises a C string.
    let table = unsafe { GetProcAddress(module, table) };
    if !table.is_null() {
        *vptr = table.wrapping_add(Abi::Itanium.table_prefix());
    }
}
