//! What changes with each build of the program: a file beside it, with lines like `World::tick 5`.

use std::{env, ffi::c_void, fs};

/// The hexadecimal number that the file has for `name`.
pub fn number(name: &str) -> Result<usize, String> {
    let path = env::current_exe().map_err(|error| error.to_string())?.with_extension("addresses");
    let text = fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let line = text.lines().filter_map(|line| line.split_once(' ')).find(|line| line.0 == name);
    let (_, digits) = line.ok_or("not listed for this build")?;
    usize::from_str_radix(digits.trim(), 16).map_err(|error| format!("`{digits}`: {error}"))
}

/// The same, as an offset into the program.
pub fn address(name: &str) -> Result<*const c_void, String> {
    Ok(program_base().wrapping_byte_add(number(name)?))
}

#[cfg(windows)]
fn program_base() -> *const c_void {
    unsafe extern "system" {
        fn GetModuleHandleW(name: *const u16) -> *const c_void;
    }
    // SAFETY: null stands for the program.
    unsafe { GetModuleHandleW(std::ptr::null()) }
}

#[cfg(not(windows))]
fn program_base() -> *const c_void {
    unsafe extern "C" {
        fn dlopen(name: *const u8, flags: i32) -> *const *const c_void;
    }
    const LAZY: i32 = 1;
    // SAFETY: null stands for the program.
    let link_map = unsafe { dlopen(std::ptr::null(), LAZY) };
    // SAFETY: the handle is a `link_map`, which starts with the load address.
    unsafe { *link_map }
}
