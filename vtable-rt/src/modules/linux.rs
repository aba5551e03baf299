//! The loaded modules, from the dynamic linker's list of program headers.

use super::{Modules, Segment};
use core::{
    ffi::{CStr, c_char, c_int, c_void},
    ptr, slice,
};

pub(super) const PT_LOAD: u32 = 1;
pub(super) const PT_GNU_RELRO: u32 = 0x6474_e552;
const PF_X: u32 = 1;
pub(super) const PF_W: u32 = 2;
const PF_R: u32 = 4;

#[repr(C)]
pub(super) struct ProgramHeader {
    pub(super) kind: u32,
    #[cfg(target_pointer_width = "64")]
    pub(super) flags: u32,
    file_offset: usize,
    pub(super) address: usize,
    physical_address: usize,
    file_size: usize,
    pub(super) size: usize,
    #[cfg(target_pointer_width = "32")]
    pub(super) flags: u32,
    align: usize,
}

/// The start of `dl_phdr_info`.
#[repr(C)]
pub(super) struct Info {
    pub(super) bias: usize,
    path: *const c_char,
    headers: *const ProgramHeader,
    count: u16,
}

impl Info {
    pub(super) fn headers(&self) -> &[ProgramHeader] {
        // SAFETY: the dynamic linker gives that many headers.
        unsafe { slice::from_raw_parts(self.headers, self.count.into()) }
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&Info) -> c_int;

unsafe extern "C" {
    fn dl_iterate_phdr(
        callback: unsafe extern "C" fn(&Info, usize, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
}

/// Visits modules until `visit` returns something other than 0.
pub(super) fn each_module(mut visit: Visit<'_>) {
    unsafe extern "C" fn callback(info: &Info, _size: usize, data: *mut c_void) -> c_int {
        // SAFETY: `data` is the pointer below.
        (unsafe { &mut *data.cast::<Visit<'_>>() })(info)
    }
    // SAFETY: the callback expects this data, and is not kept.
    unsafe { dl_iterate_phdr(callback, ptr::from_mut(&mut visit).cast()) };
}

pub(super) fn while_loaded(action: &mut dyn FnMut(Modules)) {
    // The dynamic linker unloads nothing during a visit, and its lock is recursive.
    each_module(&mut |_| {
        let mut modules = Modules::default();
        each_module(&mut |info| {
            add(&mut modules, info);
            0
        });
        action(modules);
        1
    });
}

fn add(modules: &mut Modules, info: &Info) {
    // SAFETY: the dynamic linker gives a C string, which is empty for the executable.
    let path = unsafe { CStr::from_ptr(info.path) }.to_string_lossy();
    let module = modules.paths.len();
    let relro = info.headers().iter().find(|it| it.kind == PT_GNU_RELRO).map_or(0..0, |header| {
        let start = info.bias.wrapping_add(header.address);
        start..start + header.size
    });
    for header in info.headers().iter().filter(|it| it.kind == PT_LOAD && it.flags & PF_R != 0) {
        let (start, is_code) = (info.bias.wrapping_add(header.address), header.flags & PF_X != 0);
        // Some linkers put the headers, the constants and the code in one segment.
        let data_size = if is_code && header.file_offset != 0 { 0 } else { header.file_size };
        let (addresses, data) = (start..start + header.size, start..start + data_size);
        let read_only = if header.flags & PF_W == 0 { addresses.clone() } else { relro.clone() };
        modules.segments.push(Segment { addresses, module, is_code, data, read_only });
    }
    let executable = || std::env::current_exe().unwrap_or_default().to_string_lossy().into();
    modules.paths.push(if path.is_empty() { executable() } else { path.into() });
}
