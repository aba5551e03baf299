//! Compares the names in RTTI with one that is wanted.

use super::read;
use crate::tables::call::Unaligned;
use core::{
    arch::asm,
    ffi::{CStr, c_char},
    hint::cold_path,
    ptr::NonNull,
};

const WORD: usize = size_of::<usize>();
/// No target has smaller pages.
const PAGE: usize = 4096;

/// A name, and one word of it that nearly every other name lacks.
///
/// Names in one namespace start alike, so this is the last word, with the terminator.
pub(crate) struct Name {
    text: NonNull<u8>,
    /// Of the word's first byte, and of its last.
    offset: usize,
    last: usize,
    word: usize,
    /// The bytes of the word that a short name has.
    mask: usize,
}

impl Name {
    #[inline]
    pub(crate) const fn new(text: &'static CStr) -> Self {
        let mut bytes = text.to_bytes_with_nul();
        let (text, mut offset, mut word, mut mask) = (NonNull::from_ref(bytes).cast(), 0, 0, 0);
        if let Some((start, end)) = bytes.split_last_chunk() {
            (offset, word, mask) = (start.len(), usize::from_le_bytes(*end), !0);
        } else {
            while let [rest @ .., byte] = bytes {
                (word, mask, bytes) = (word << 8 | *byte as usize, mask << 8 | 0xff, rest);
            }
        }
        Self { text, offset, last: offset + WORD - 1, word, mask }
    }

    /// # Safety
    /// `other` must be a C string.
    #[inline(always)]
    pub(crate) unsafe fn is(&self, other: *const c_char) -> bool {
        let start = other.expose_provenance();
        if start ^ start.wrapping_add(self.last) >= PAGE {
            cold_path();
            // SAFETY: the caller's promise.
            return unsafe { self.is_by_bytes(other.cast()) };
        }
        // SAFETY: a word may lie past the end of `other`, but is on the page where that starts.
        let theirs = |offset| unsafe { peek_at(start, offset) };
        if theirs(self.offset) & self.mask != self.word {
            return false;
        }
        let mut offset = 0;
        while offset < self.offset {
            // SAFETY: the word ends before the last one does.
            let Unaligned(ours) = unsafe { read(self.text.as_ptr(), offset as isize) };
            if theirs(offset) != ours {
                return false;
            }
            offset += WORD;
        }
        true
    }

    /// # Safety
    /// As for [`Self::is`].
    #[inline(always)]
    unsafe fn is_by_bytes(&self, other: *const u8) -> bool {
        let mut offset = 0;
        loop {
            // SAFETY: neither string has ended.
            let byte = |text| unsafe { read::<u8>(text, offset) };
            match byte(self.text.as_ptr()) {
                ours if ours != byte(other) => return false,
                0 => return true,
                _ => offset += 1,
            }
        }
    }
}

/// Reads a word that may belong to anything. Neither the compiler nor a sanitizer sees the read.
///
/// # Safety
/// The word must be mapped and readable.
#[inline(always)]
pub(crate) unsafe fn peek_at(address: usize, offset: usize) -> usize {
    let word;
    // SAFETY: the caller's promise.
    unsafe {
        asm!(
            #[cfg(target_arch = "aarch64")]
            "ldr {}, [{}, {}]",
            #[cfg(not(target_arch = "aarch64"))]
            "mov {}, [{} + {}]",
            lateout(reg) word,
            in(reg) address,
            in(reg) offset,
            options(nostack, preserves_flags, readonly),
        );
    }
    word
}

#[cfg(test)]
mod tests {
    use super::{Name, PAGE};
    use core::ffi::CStr;

    const NAMES: [&CStr; 7] = [
        c"1A",
        c"1B",
        c"5Shape",
        c"6Square",
        c"N3geo5ShapeE",
        c"N3gui5ShapeE",
        c"N3geo5Shape4EdgeE",
    ];

    #[test]
    fn a_name_is_only_itself_at_every_distance_from_the_end_of_a_page() {
        #[repr(align(4096))]
        struct Pages([u8; 2 * PAGE]);
        for (wanted, other) in NAMES.iter().flat_map(|a| NAMES.map(|b| (*a, b))) {
            for start in PAGE - 32..=PAGE {
                let (mut pages, bytes) = (Pages([b'E'; _]), other.to_bytes_with_nul());
                let place = &mut pages.0[start..];
                place[..bytes.len()].copy_from_slice(bytes);
                // SAFETY: a C string was copied there.
                let is_same = unsafe { Name::new(wanted).is(place.as_ptr().cast()) };
                assert_eq!(is_same, wanted == other, "{wanted:?} and {other:?} at {start}");
            }
        }
    }
}
