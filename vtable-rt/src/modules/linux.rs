//! The loaded modules, from the dynamic linker's list of program headers.

use super::{Modules, Segment};
use core::{
    ffi::{CStr, c_char, c_int, c_ulong, c_void},
    ptr, slice,
};

const PT_LOAD: u32 = 1;
const PT_GNU_RELRO: u32 = 0x6474_e552;
const PF_X: u32 = 1;
const PF_W: u32 = 2;
const PF_R: u32 = 4;

#[repr(C)]
struct ProgramHeader {
    kind: u32,
    #[cfg(target_pointer_width = "64")]
    flags: u32,
    file_offset: usize,
    address: usize,
    physical_address: usize,
    file_size: usize,
    size: usize,
    #[cfg(target_pointer_width = "32")]
    flags: u32,
    align: usize,
}

/// The start of an ELF file.
#[repr(C)]
struct FileHeader {
    _kind: [u32; 6],
    _entry: usize,
    headers: usize,
    _sections: usize,
    _flags_and_sizes: [u32; 2],
    count: u16,
}

/// The start of `dl_phdr_info`.
#[repr(C)]
struct Info {
    bias: usize,
    path: *const c_char,
    headers: *const ProgramHeader,
    count: u16,
}

impl Info {
    fn headers(&self) -> &[ProgramHeader] {
        // SAFETY: the dynamic linker gives that many headers.
        unsafe { slice::from_raw_parts(self.headers, self.count.into()) }
    }

    /// The module that has this code, if its ELF header is loaded.
    fn own() -> Option<Self> {
        let start: *const u8 = weak_address!("__ehdr_start").cast();
        // SAFETY: the linker defines the symbol only at a loaded header.
        let header = unsafe { start.cast::<FileHeader>().as_ref() }?;
        let headers = start.wrapping_add(header.headers).cast();
        let module = Self { bias: 0, path: ptr::null(), headers, count: header.count };
        let first = module.headers().iter().find(|it| it.kind == PT_LOAD && it.file_offset == 0)?;
        Some(Self { bias: start.addr().wrapping_sub(first.address), ..module })
    }

    fn has_constant(&self, address: usize) -> bool {
        self.headers().iter().any(|it| {
            let is_constant =
                it.kind == PT_GNU_RELRO || (it.kind == PT_LOAD && it.flags & PF_W == 0);
            is_constant && address.wrapping_sub(self.bias).wrapping_sub(it.address) < it.size
        })
    }
}

type Visit<'a> = &'a mut dyn FnMut(&Info) -> c_int;

/// The executable's program headers.
const AT_PHDR: c_ulong = 3;
/// The dynamic linker's address.
const AT_BASE: c_ulong = 7;

unsafe extern "C" {
    safe fn getauxval(kind: c_ulong) -> c_ulong;
    fn dl_iterate_phdr(
        callback: unsafe extern "C" fn(&Info, usize, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
}

/// Visits modules until `visit` returns something other than 0.
fn each_module(mut visit: Visit<'_>) {
    unsafe extern "C" fn callback(info: &Info, _size: usize, data: *mut c_void) -> c_int {
        // SAFETY: `data` is the pointer below.
        (unsafe { &mut *data.cast::<Visit<'_>>() })(info)
    }
    // SAFETY: the callback expects this data, and is not kept.
    unsafe { dl_iterate_phdr(callback, ptr::from_mut(&mut visit).cast()) };
}

/// Whether `address` is read-only, and stays loaded for as long as this crate's statics do.
///
/// That is so in their own module, which takes no lock to read, and in those that came with the
/// program. `dlopen` adds to the end of the list, so everything from the executable to the dynamic
/// linker is among them.
#[inline(never)]
pub(crate) fn is_lasting_constant(address: usize) -> bool {
    if Info::own().is_some_and(|own| own.has_constant(address)) {
        return true;
    }
    let (executable, linker) = (getauxval(AT_PHDR) as usize, getauxval(AT_BASE) as usize);
    let (mut has_met_executable, mut has_met_address, mut is_lasting) = (false, false, false);
    each_module(&mut |module| {
        let is_executable = module.headers.addr() == executable;
        let has_address = module.has_constant(address);
        has_met_executable |= is_executable;
        has_met_address |= has_address;
        let is_linker = has_met_executable && linker != 0 && module.bias == linker;
        is_lasting = (has_met_address && is_linker) || (has_address && is_executable);
        is_lasting.into()
    });
    is_lasting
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
