//! Remembers the answers to casts, by table and request.
//!
//! Only tables that outlast the cache and cannot be written are remembered: any other address may
//! come to hold a different table. An entry is written once.

use super::{
    holder_of, look_up,
    request::Request,
    way::{self, Way},
};
use crate::{
    modules::is_lasting_constant,
    rtti::{self, Foreign},
    storage::route::Route,
};
use core::{
    cell::UnsafeCell,
    hint::cold_path,
    sync::atomic::{
        AtomicUsize,
        Ordering::{Acquire, Relaxed, Release},
    },
};

const HOMES: usize = 8192;
/// How many entries, from its home on, may hold an answer.
const PROBES: usize = 8;

/// The states of an entry. Tables lie at multiples of 4.
const FREE: usize = 0;
const CLAIMED: usize = 1;
/// Added to a table whose answers must be looked up every time.
const TRANSIENT: usize = 1;
/// Added to a table whose answer is a route.
const ROUTED: usize = 2;

#[repr(C, align(32))]
struct Entry {
    /// One of the states, or a table, which publishes the rest.
    state: AtomicUsize,
    request: UnsafeCell<usize>,
    answer: UnsafeCell<Answer>,
}

// SAFETY: only the thread that claims an entry writes to it, before any other reads it.
unsafe impl Sync for Entry {}

#[derive(Clone, Copy)]
union Answer {
    /// The distance from the vptr, and a mask: no bits if the cast fails, and else all.
    direct: (usize, usize),
    from_top: Route,
}

static ENTRIES: [Entry; HOMES + PROBES] = [const {
    Entry {
        state: AtomicUsize::new(FREE),
        request: UnsafeCell::new(0),
        answer: UnsafeCell::new(Answer { direct: (0, 0) }),
    }
}; _];

/// The first entry to try. The tables of a module differ in their low bits, and each request
/// starts them at a place of its own.
#[inline(always)]
fn home(table: usize, request: &Request) -> *const Entry {
    const SIZE: u32 = size_of::<Entry>() as u32;
    let start = ((&raw const *request).addr() as u32).wrapping_mul(0x9e37_79b1);
    let step = (table as u32).wrapping_mul(SIZE / size_of::<usize>() as u32);
    let offset = start.wrapping_add(step) & ((HOMES as u32 - 1) * SIZE);
    ENTRIES.as_ptr().wrapping_byte_add(offset as usize)
}

impl Entry {
    /// # Safety
    /// The entry must be published.
    #[inline(always)]
    unsafe fn answer_to(&self, request: &Request) -> Option<&Answer> {
        // SAFETY: a published entry never changes.
        if unsafe { *self.request.get() } != (&raw const *request).addr() {
            return None;
        }
        // SAFETY: as above.
        Some(unsafe { &*self.answer.get() })
    }
}

impl Answer {
    /// # Safety
    /// The state of its entry must be the plain table.
    #[inline(always)]
    unsafe fn direct(&self, holder: *const u8) -> *const u8 {
        // SAFETY: the caller's promise.
        let (distance, mask) = unsafe { self.direct };
        let found = holder.wrapping_add(distance);
        found.with_addr(found.addr() & mask)
    }

    /// # Safety
    /// Its entry must be the [`ROUTED`] one of the table of the live `holder`.
    #[inline(always)]
    unsafe fn routed<F: Foreign>(&self, holder: *const u8) -> *const u8 {
        // SAFETY: the holder starts with a vptr, and only RTTI gives a route.
        let record = unsafe { rtti::record_of(holder) };
        // SAFETY: the record is that of the holder.
        let top = unsafe { rtti::top_of(holder, record, F::ABI) };
        // SAFETY: the caller's promise.
        let route = unsafe { self.from_top };
        // SAFETY: the route is one of the class that the record describes.
        unsafe { route.follow(top) }
    }
}

/// The target or null, unless the table is known to need a look-up.
///
/// # Safety
/// As for [`look_up`]. `holder` must be the [`holder_of`] the source, and `table` its vptr.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn recall<F: Foreign>(
    source: *const u8,
    holder: *const u8,
    table: usize,
    request: &'static Request,
) -> Option<*const u8> {
    // SAFETY: a home is an entry.
    let entry = unsafe { &*home(table, request) };
    let state = entry.state.load(Acquire);
    if state == table
        // SAFETY: a table publishes the entry.
        && let Some(answer) = unsafe { entry.answer_to(request) }
    {
        // SAFETY: the state is the plain table.
        return Some(unsafe { answer.direct(holder) });
    }
    cold_path();
    if state == table + TRANSIENT {
        return None;
    }
    // SAFETY: the caller's promise.
    Some(unsafe { probe::<F>(source, request, table) })
}

/// # Safety
/// As for [`recall`].
#[inline(never)]
unsafe fn probe<F: Foreign>(source: *const u8, request: &Request, table: usize) -> *const u8 {
    // SAFETY: the caller's promise.
    let (holder, home) = (unsafe { holder_of::<F>(source, request) }, home(table, request));
    for index in 0..PROBES {
        // SAFETY: that many entries follow the last home.
        let entry = unsafe { &*home.wrapping_add(index) };
        let state = entry.state.load(Acquire);
        if (state == table + ROUTED || state == table)
            // SAFETY: either state publishes the entry.
            && let Some(answer) = unsafe { entry.answer_to(request) }
        {
            return match state == table {
                // SAFETY: the state is the plain table.
                true => unsafe { answer.direct(holder) },
                // SAFETY: the state is the other.
                false => unsafe { answer.routed::<F>(holder) },
            };
        } else if state == FREE {
            // SAFETY: the caller's promise.
            return unsafe { remember::<F>(source, request, table, entry) };
        } else if state == table + TRANSIENT {
            break;
        }
    }
    // SAFETY: the caller's promise.
    unsafe { look_up::<F>(source, request) }
}

/// # Safety
/// As for [`recall`].
#[cold]
#[inline(never)]
unsafe fn remember<F: Foreign>(
    source: *const u8,
    request: &Request,
    table: usize,
    entry: &Entry,
) -> *const u8 {
    // SAFETY: the caller's promise.
    let found = unsafe { look_up::<F>(source, request) };
    // The state of a table that is not aligned could be taken for that of another.
    if !table.is_multiple_of(4)
        || entry.state.compare_exchange(FREE, CLAIMED, Relaxed, Relaxed).is_err()
    {
        return found;
    }
    let asked = (&raw const *request).addr();
    // A table without slots ends at its address point.
    let is_lasting = is_lasting_constant(table - 1) && is_lasting_constant(asked);
    // SAFETY: the caller's promise.
    let way = if is_lasting { unsafe { way::to::<F>(found, source, request) } } else { None };
    let (state, answer) = match way {
        Some(Way::SameDistance) if found.is_null() => (table, Answer { direct: (0, 0) }),
        Some(Way::SameDistance) => {
            // SAFETY: the caller's promise.
            let holder = unsafe { holder_of::<F>(source, request) };
            (table, Answer { direct: (found.addr().wrapping_sub(holder.addr()), !0) })
        }
        Some(Way::FromTop(route)) => (table + ROUTED, Answer { from_top: route }),
        None => (table + TRANSIENT, Answer { direct: (0, 0) }),
    };
    // SAFETY: this thread has claimed the entry.
    unsafe { *entry.request.get() = asked };
    // SAFETY: as above.
    unsafe { *entry.answer.get() = answer };
    entry.state.store(state, Release);
    found
}
