//! The loaded modules, from their section tables.

use super::{Modules, Segment};
use crate::rtti::{image::__ImageBase, read};
use alloc::{string::String, vec, vec::Vec};
use core::ptr;

/// `GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS`. The module gains a reference.
const FROM_ADDRESS: u32 = 4;
const DISCARDABLE: u32 = 0x0200_0000;
const EXECUTABLE: u32 = 0x2000_0000;
const READABLE: u32 = 0x4000_0000;
const WRITABLE: u32 = 0x8000_0000;
const MAX_PATH_UNITS: u32 = 1 << 15;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetCurrentProcess() -> isize;
    fn K32EnumProcessModules(process: isize, list: *mut *const u8, size: u32, all: &mut u32)
    -> i32;
    fn GetModuleHandleW(name: *const u16) -> *const u8;
    fn GetModuleHandleExW(flags: u32, address: *const u8, module: &mut *const u8) -> i32;
    fn GetModuleFileNameW(module: *const u8, path: *mut u16, units: u32) -> u32;
    fn FreeLibrary(module: *const u8) -> i32;
}

#[repr(C)]
struct SectionHeader {
    name: [u8; 8],
    size: u32,
    address: u32,
    file_size: u32,
    others: [u32; 4],
    flags: u32,
}

/// A reference to a module, which keeps it loaded.
struct Held(*const u8);

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: it gives up the reference that was taken to make this.
        unsafe { FreeLibrary(self.0) };
    }
}

fn list() -> Vec<*const u8> {
    let mut list = Vec::new();
    loop {
        let (size, mut all) = (size_of_val(&*list) as u32, 0);
        // SAFETY: the list has that many bytes.
        unsafe { K32EnumProcessModules(GetCurrentProcess(), list.as_mut_ptr(), size, &mut all) };
        list.resize(all as usize / size_of::<usize>(), ptr::null());
        if all <= size {
            return list;
        }
    }
}

pub(super) fn while_loaded(action: &mut dyn FnMut(Modules)) {
    let hold = |address| {
        let mut module = ptr::null();
        // SAFETY: with this flag, any address will do.
        (unsafe { GetModuleHandleExW(FROM_ADDRESS, address, &mut module) } != 0)
            .then(|| Held(module))
    };
    let held: Vec<_> = list().into_iter().filter_map(hold).collect();
    let (mut modules, mut path) = (Modules::default(), vec![0; MAX_PATH_UNITS as usize]);
    for (module, &Held(image)) in held.iter().enumerate() {
        // SAFETY: the buffer has that many units.
        let units = unsafe { GetModuleFileNameW(image, path.as_mut_ptr(), MAX_PATH_UNITS) };
        modules.paths.push(String::from_utf16_lossy(&path[..units as usize]));
        // SAFETY: the module is held.
        modules.segments.extend(unsafe { sections(image, module) });
    }
    action(modules);
}

/// Whether `address` is read-only, and stays loaded for as long as this crate's statics do: it lies
/// in their own module or in the executable.
#[inline(never)]
pub(crate) fn is_lasting_constant(address: usize) -> bool {
    // SAFETY: no name means the executable.
    let executable = unsafe { GetModuleHandleW(ptr::null()) };
    [&raw const __ImageBase, executable].into_iter().any(|image| {
        // SAFETY: neither is unloaded while this code runs.
        unsafe { sections(image, 0) }.any(|section| section.read_only.contains(&address))
    })
}

/// # Safety
/// A module must be loaded at `image` while the result is used.
unsafe fn sections(image: *const u8, module: usize) -> impl Iterator<Item = Segment> {
    // SAFETY: the DOS header has `e_lfanew` there.
    let headers = unsafe { read::<u32>(image, 0x3c) } as isize;
    // SAFETY: the file header follows the signature.
    let [_, count, .., optional_size, _] = unsafe { read::<[u16; 10]>(image, headers + 4) };
    let table = headers + 24 + optional_size as isize;
    (0..count as isize).filter_map(move |index| {
        // SAFETY: the section table follows the optional header.
        let SectionHeader { size, address, file_size, flags, .. } =
            unsafe { read(image, table + index * size_of::<SectionHeader>() as isize) };
        let (start, is_code) = (image.addr() + address as usize, flags & EXECUTABLE != 0);
        let data_size = if is_code { 0 } else { size.min(file_size) };
        let (addresses, data) = (start..start + size as usize, start..start + data_size as usize);
        let read_only = if flags & WRITABLE == 0 { addresses.clone() } else { 0..0 };
        (flags & (READABLE | DISCARDABLE) == READABLE).then_some(Segment {
            addresses,
            module,
            is_code,
            data,
            read_only,
        })
    })
}
