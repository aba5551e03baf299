//! Remembers what searches found.
//!
//! Most Itanium tables, construction tables too, belong to one subobject in one layout, and so
//! settle the answer to a request. Of those, only the ones that outlast the cache and cannot be
//! written are remembered: any other address may come to hold a different table. An entry is
//! written once.

use super::search::{Request, search_itanium, table_settles_layout};
use crate::{call::vptr, modules::lasting::is_lasting_constant};
use core::{
    hint::cold_path,
    ptr,
    sync::atomic::{
        AtomicUsize,
        Ordering::{Acquire, Relaxed, Release},
    },
};

const BITS: u32 = 11;
/// How many entries, from the one that it hashes to, may hold an answer.
const PROBES: usize = 4;
/// Added to a request whose answer must be searched for every time.
const TRANSIENT: usize = 1;

struct Entry {
    /// Set last, to publish the rest.
    table: AtomicUsize,
    /// Set first, to claim the entry.
    request: AtomicUsize,
    distance: AtomicUsize,
    /// No bits if the cast fails, and else all.
    mask: AtomicUsize,
}

static ENTRIES: [Entry; (1 << BITS) + PROBES] = [const {
    Entry {
        table: AtomicUsize::new(0),
        request: AtomicUsize::new(0),
        distance: AtomicUsize::new(0),
        mask: AtomicUsize::new(0),
    }
}; _];

impl Entry {
    #[inline(always)]
    fn answer(&self, source: *const u8) -> *const u8 {
        let found = source.wrapping_add(self.distance.load(Relaxed));
        found.with_addr(found.addr() & self.mask.load(Relaxed))
    }
}

/// [`search_itanium`], answered from the cache if it can be.
///
/// # Safety
/// As for that.
#[inline(never)]
pub(super) unsafe fn recall(source: *const u8, request: &'static Request) -> *const u8 {
    // SAFETY: the source starts with a vptr.
    let (table, asked) = (unsafe { vptr(source) }.addr(), ptr::from_ref(request).addr());
    let first = ((table ^ asked) as u32).wrapping_mul(0x9e37_79b1) >> (u32::BITS - BITS);
    let entries = &ENTRIES[first as usize..][..PROBES];
    for entry in entries {
        let (is_for_table, claim) =
            (entry.table.load(Acquire) == table, entry.request.load(Relaxed));
        if is_for_table && claim == asked {
            return entry.answer(source);
        }
        cold_path();
        if is_for_table && claim == asked + TRANSIENT {
            break;
        } else if claim == 0 {
            // SAFETY: the caller's promise.
            return unsafe { remember(source, request, table, entry) };
        }
    }
    // SAFETY: the caller's promise.
    unsafe { search_itanium(source, request) }
}

/// # Safety
/// As for [`search_itanium`].
#[cold]
#[inline(never)]
unsafe fn remember(
    source: *const u8,
    request: &'static Request,
    table: usize,
    entry: &Entry,
) -> *const u8 {
    // SAFETY: the caller's promise.
    let found = unsafe { search_itanium(source, request) };
    // SAFETY: the caller's promise.
    let is_settled = unsafe { table_settles_layout(source, request) };
    let (request, cache) = (ptr::from_ref(request).addr(), ENTRIES.as_ptr().addr());
    // A table without slots ends at its address point.
    let is_lasting = [table - 1, request].iter().all(|&it| is_lasting_constant(it, cache));
    let claim = if is_settled && is_lasting { request } else { request + TRANSIENT };
    if entry.request.compare_exchange(0, claim, Relaxed, Relaxed).is_ok() {
        entry.distance.store(found.addr().wrapping_sub(source.addr()), Relaxed);
        entry.mask.store(if found.is_null() { 0 } else { !0 }, Relaxed);
        entry.table.store(table, Release);
    }
    found
}
