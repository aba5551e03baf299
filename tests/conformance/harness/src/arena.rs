//! The heap of the objects under test. A given object has the same address whoever makes it, so
//! addresses compare as they are.

use std::{alloc, ptr};

const SLOT: usize = 1 << 15;
/// Room on both sides of an object for stray reads and writes.
const MARGIN: usize = 1 << 12;
/// As a pointer or an offset, it leads nowhere.
const POISON: u8 = 0xAA;

/// Slots of one object each. It is never freed.
pub struct Arena {
    start: *mut u8,
    slots: usize,
}

impl Arena {
    pub fn new(slots: usize) -> Self {
        let layout = alloc::Layout::from_size_align(slots * SLOT, MARGIN).unwrap();
        assert!(slots > 0);
        // SAFETY: the size is not zero.
        let start = unsafe { alloc::alloc(layout) };
        assert!(!start.is_null());
        Self { start, slots }
    }

    /// Poisons a slot and returns the address of its object.
    pub fn allocate(&self, slot: usize, size: usize) -> usize {
        assert!(slot < self.slots && size <= SLOT - 2 * MARGIN, "no room for {size} bytes");
        let memory = self.start.wrapping_add(slot * SLOT);
        // SAFETY: the slot lies in the arena.
        unsafe { memory.write_bytes(POISON, SLOT) };
        memory.expose_provenance() + MARGIN
    }

    /// The bytes at an address, if they lie in the arena.
    pub fn read(&self, address: usize, size: usize) -> Option<Vec<u8>> {
        let offset = address.checked_sub(self.start.addr())?;
        let bytes = ptr::slice_from_raw_parts(self.start.wrapping_add(offset), size);
        // SAFETY: the bytes lie in the arena, and nothing writes while they are copied.
        (offset.checked_add(size)? <= self.slots * SLOT).then(|| unsafe { &*bytes }.to_vec())
    }

    /// Whether the bytes just before and after an object are untouched.
    pub fn has_clean_margins(&self, address: usize, size: usize) -> bool {
        const CHECKED: usize = 256;
        let is_clean = |at| self.read(at, CHECKED).is_some_and(|bytes| bytes == [POISON; CHECKED]);
        is_clean(address - CHECKED) && is_clean(address + size)
    }

    /// An address as an offset from its object. Other numbers stay as they are.
    pub fn describe(&self, number: usize) -> String {
        let offset = number.wrapping_sub(self.start.addr());
        if offset >= self.slots * SLOT {
            return number.to_string();
        }
        format!("object{}{:+}", offset / SLOT, (offset % SLOT) as isize - MARGIN as isize)
    }
}
