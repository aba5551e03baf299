//! Reads loaded modules, chiefly to tell a Complete Object Locator from whatever precedes a table
//! that was built with `/GR-`.

use super::{our_class, read};
use core::ptr;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn RtlPcToFileHeader(address: *const u8, image: &mut *const u8) -> *const u8;
}

unsafe extern "C" {
    /// The linker's name for the start of this module.
    pub(crate) static __ImageBase: u8;
}

/// The start of the module that contains `address`, or null.
pub(crate) fn module_of(address: *const u8) -> *const u8 {
    RtlPcToFileHeader(address, &mut ptr::null())
}

/// A loaded module. All of it is readable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Image {
    start: *const u8,
    size: usize,
}

impl Image {
    /// # Safety
    /// A module must be loaded at `start`.
    #[inline(always)]
    unsafe fn at(start: *const u8) -> Self {
        // SAFETY: the DOS header has `e_lfanew` there.
        let headers: u32 = unsafe { read(start, 0x3c) };
        // SAFETY: the PE headers have `SizeOfImage` there, for 32 and 64 bits.
        let size: u32 = unsafe { read(start, headers as isize + 0x50) };
        Self { start, size: size as usize }
    }

    pub(crate) fn around(address: *const u8) -> Option<Self> {
        let start = module_of(address);
        // SAFETY: the system has just found a module there.
        (!start.is_null()).then(|| unsafe { Self::at(start) })
    }

    #[inline(always)]
    fn offset_of(self, address: usize) -> usize {
        address.wrapping_sub(self.start.addr())
    }

    /// Whether its import address table holds `function`.
    pub(crate) fn imports(self, function: *const ()) -> Option<bool> {
        const WORD: usize = size_of::<usize>();
        /// Where the PE headers have that table's offset and size.
        const DIRECTORY: usize = if WORD == 8 { 0xe8 } else { 0xd8 };
        let headers = self.get::<u32>(0x3c)? as usize;
        let [start, size] = self.get::<[u32; 2]>(headers + DIRECTORY)?.map(|it| it as usize);
        Some((start..start + size).step_by(WORD).any(|at| self.get(at) == Some(function)))
    }

    /// The plain data at `offset`, if the image has all of it.
    fn get<T: Copy>(self, offset: usize) -> Option<T> {
        let address = self.start.wrapping_add(offset).cast::<T>();
        let is_within = offset <= self.size - size_of::<T>() && address.is_aligned();
        // SAFETY: the bytes are mapped, and a volatile read may touch memory that is not Rust's.
        is_within.then(|| unsafe { address.read_volatile() })
    }
}

/// Whether `word`, which may be anything, points to a locator.
#[inline(always)]
pub(super) fn is_locator(word: *const u8) -> bool {
    // SAFETY: this module is loaded.
    let own = unsafe { Image::at(&raw const __ImageBase) };
    // SAFETY: the word points into this module.
    let is_ours = own.offset_of(word.addr()) < own.size && unsafe { our_class(word) }.is_some();
    is_ours || located(word).is_some()
}

/// Follows a would-be locator, checking each step, to its vfptr's offset and its type's name.
pub(crate) fn located(word: *const u8) -> Option<(usize, impl Iterator<Item = u8>)> {
    let image = Image::around(word)?;
    let offset = image.offset_of(word.addr());
    let [signature, vfptr_offset, _, descriptor, _, itself] = image.get::<[u32; 6]>(offset)?;
    let descriptor = match (signature, size_of::<usize>()) {
        (0, 4) => image.offset_of(descriptor as usize),
        (1, 8) if itself as usize == offset => descriptor as usize,
        _ => return None,
    };
    let name = descriptor.checked_add(2 * size_of::<usize>())?;
    let letters = (name..).map_while(move |at| image.get(at).filter(|&letter: &u8| letter != 0));
    (image.get(name) == Some(*b".?A")).then_some((vfptr_offset as usize, letters))
}
