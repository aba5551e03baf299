//! The executable and libraries of this process, as memory that can be searched.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub(crate) use linux::is_lasting_constant;
#[cfg(target_os = "linux")]
use linux::while_loaded;
#[cfg(windows)]
pub(crate) use windows::is_lasting_constant;
#[cfg(windows)]
use windows::while_loaded;

use crate::rtti::name::peek_at;
use alloc::{string::String, vec::Vec};
use core::ops::Range;
use vtable_abi::Abi;

pub(crate) const WORD: usize = size_of::<usize>();

/// # Safety
/// As for [`peek_at`].
#[inline(always)]
pub(crate) unsafe fn peek(address: usize) -> usize {
    // SAFETY: the caller's promise.
    unsafe { peek_at(address, 0) }
}

/// A readable part of a module.
pub(crate) struct Segment {
    pub(crate) addresses: Range<usize>,
    /// The module's position in load order.
    pub(crate) module: usize,
    pub(crate) is_code: bool,
    /// Where it may have tables.
    pub(crate) data: Range<usize>,
    /// What cannot be written once the module is loaded.
    pub(crate) read_only: Range<usize>,
}

/// Modules that stay loaded for as long as this is borrowed.
#[derive(Default)]
pub(crate) struct Modules {
    /// Their paths, in load order.
    pub(crate) paths: Vec<String>,
    /// In address order.
    pub(crate) segments: Vec<Segment>,
}

/// Runs `action`, during which no module is unloaded.
pub(crate) fn with_modules<R>(action: impl FnOnce(&Modules) -> R) -> R {
    let (mut action, mut result) = (Some(action), None);
    while_loaded(&mut |mut modules| {
        modules.segments.sort_unstable_by_key(|segment| segment.addresses.start);
        result = action.take().map(|action| action(&modules));
    });
    result.expect("the loader lists at least the executable")
}

/// Mach-O modules are not read.
#[cfg(target_vendor = "apple")]
fn while_loaded(action: &mut dyn FnMut(Modules)) {
    action(Modules::default());
}

/// How many words around its address point a copy of a table needs.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) before: usize,
    /// No fewer than it has slots.
    pub(crate) slots: usize,
    /// The slots, and the word after them in which a generic class has its instance.
    pub(crate) after: usize,
}

impl Modules {
    pub(crate) fn segment(&self, address: usize) -> Option<&Segment> {
        let after = self.segments.partition_point(|segment| segment.addresses.start <= address);
        self.segments[..after].last().filter(|segment| address < segment.addresses.end)
    }

    pub(crate) fn is_code(&self, address: usize) -> bool {
        self.segment(address).is_some_and(|segment| segment.is_code)
    }

    pub(crate) fn is_read_only(&self, address: usize) -> bool {
        self.segment(address).is_some_and(|segment| segment.read_only.contains(&address))
    }

    /// The word at `address`, if a module has one there.
    pub(crate) fn word(&self, address: usize) -> Option<usize> {
        self.segment(address).filter(|_| address.is_multiple_of(WORD))?;
        // SAFETY: the word is aligned, so it lies on a page of the segment.
        Some(unsafe { peek(address) })
    }

    /// The bytes from `address` to the end of its segment.
    pub(crate) fn bytes(&self, address: usize) -> impl Iterator<Item = u8> {
        (address..).map_while(|at| Some(self.word(at - at % WORD)?.to_ne_bytes()[at % WORD]))
    }

    /// Measures the table whose slot 0 is at `table`, if it lies in a module.
    ///
    /// No ABI records a table's length. A copy may be too long but never too short, so each end
    /// is the first word that cannot belong to the table.
    pub(crate) fn table_extent(&self, table: usize, abi: Abi) -> Option<Extent> {
        /// Slots may be null, or lead to code that a program generated, but not this many in a row.
        const MAX_STRANGE_SLOTS: usize = 256;
        /// No function lies this close to address 0, and most offsets do.
        const NEAR_NULL: usize = 1 << 16;
        /// Offsets are distances within one object.
        const MAX_OFFSET: usize = 1 << 30;
        /// The offset of a far virtual base looks like an address in a module that is loaded low.
        const MAX_DOUBTFUL_OFFSETS: usize = 64;

        let Range { start, end } = self.segment(table)?.addresses;
        let magnitude = |word: usize| (word as isize).unsigned_abs();
        let (mut slots, mut strange) = (0, 0);
        for address in (table..end).step_by(WORD) {
            let word = self.word(address)?;
            match self.segment(word) {
                Some(segment) if segment.is_code => strange = 0,
                Some(_) => break,
                None if (1..NEAR_NULL).contains(&magnitude(word)) => break,
                None if strange == MAX_STRANGE_SLOTS => break,
                None => strange += 1,
            }
            slots += 1;
        }

        let available = (table - start) / WORD;
        let (mut before, mut doubtful) = (abi.table_prefix().min(available), 0);
        while abi == Abi::Itanium && before < available && doubtful < MAX_DOUBTFUL_OFFSETS {
            let word = self.word(table - (before + 1) * WORD)?;
            if magnitude(word) >= MAX_OFFSET {
                break;
            }
            doubtful += usize::from(self.segment(word).is_some());
            before += 1;
        }
        Some(Extent { before, slots, after: (slots + 1).min((end - table) / WORD) })
    }
}
