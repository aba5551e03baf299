//! Compares the names in RTTI with one that is wanted.

use core::{
    arch::asm,
    ffi::{CStr, c_char, c_int},
};

const WORD: usize = size_of::<usize>();
/// No target has smaller pages.
const PAGE: usize = 4096;

unsafe extern "C" {
    // Stops at the first difference, where `CStr` would first measure the name.
    fn strcmp(left: *const c_char, right: *const c_char) -> c_int;
}

/// A name, and one word of it that nearly every other name lacks.
///
/// Names in one namespace start alike, so this is the last word, with the terminator.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    text: *const c_char,
    offset: usize,
    word: usize,
    mask: usize,
}

impl Name {
    #[inline(always)]
    pub(crate) fn new(text: &'static CStr) -> Self {
        let bytes = text.to_bytes_with_nul();
        let (offset, word, mask) = match bytes.split_last_chunk() {
            Some((start, last)) => (start.len(), usize::from_le_bytes(*last), !0),
            None => (0, bytes.first().map_or(0, |&first| first.into()), 0xff),
        };
        Self { text: text.as_ptr(), offset, word, mask }
    }

    /// # Safety
    /// `other` must be a C string.
    #[inline(always)]
    pub(crate) unsafe fn is(self, other: *const c_char) -> bool {
        let start = other.expose_provenance();
        let address = start.wrapping_add(self.offset);
        let is_on_its_page = start ^ address.wrapping_add(WORD - 1) < PAGE;
        // SAFETY: the word may lie past the end of `other`, but is on the page where that starts.
        if is_on_its_page && unsafe { peek(address) } & self.mask != self.word {
            return false;
        }
        // SAFETY: both are C strings.
        unsafe { strcmp(self.text, other) == 0 }
    }
}

/// Reads a word that may belong to anything. Neither the compiler nor a sanitizer sees the read.
///
/// # Safety
/// The word must be mapped and readable.
#[inline(always)]
pub(crate) unsafe fn peek(address: usize) -> usize {
    let word;
    // SAFETY: the caller's promise.
    unsafe {
        asm!(
            #[cfg(target_arch = "aarch64")]
            "ldr {}, [{}]",
            #[cfg(not(target_arch = "aarch64"))]
            "mov {}, [{}]",
            lateout(reg) word,
            in(reg) address,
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
