//! The short walk that answers most casts: those where access and ambiguity play no part.

use crate::rtti::Subobject;
use core::{mem::MaybeUninit, ops::ControlFlow, ptr};

/// The target or null, if every base is public and there is at most one target, which is then the
/// answer wherever the source is. So is one at `expected`, where it has the source as a public base.
#[inline(always)]
pub(super) fn scan<P: Subobject>(
    object: P,
    expected: *const u8,
    is_target: impl Fn(P) -> bool + Copy,
) -> Option<*const u8> {
    let mut scan = Scan { is_target, expected, only: ptr::null(), recent: Recent::new() };
    (scan.chain(object) != ControlFlow::Break(Stop::Undecided)).then_some(scan.only)
}

#[derive(PartialEq)]
enum Stop {
    Expected,
    Undecided,
}

struct Scan<F> {
    is_target: F,
    expected: *const u8,
    only: *const u8,
    recent: Recent<Shared>,
}

impl<F: Copy> Scan<F> {
    /// Follows single inheritance without a call.
    #[inline(always)]
    fn chain<P: Subobject>(&mut self, mut part: P) -> ControlFlow<Stop>
    where
        F: Fn(P) -> bool,
    {
        let is_target = self.is_target;
        loop {
            if is_target(part) {
                let (address, earlier) = (part.address(), self.only);
                self.only = address;
                if address == self.expected {
                    return ControlFlow::Break(Stop::Expected);
                } else if !earlier.is_null() && earlier != address {
                    return ControlFlow::Break(Stop::Undecided);
                }
            }
            match part.only_base() {
                Some(base) => part = base,
                None if part.is_root() => return ControlFlow::Continue(()),
                None => return self.fork(part),
            }
        }
    }

    #[inline(never)]
    fn fork<P: Subobject>(&mut self, part: P) -> ControlFlow<Stop>
    where
        F: Fn(P) -> bool,
    {
        let shared = part.shared().map(|class| (class, part.address()));
        if shared.is_some_and(|it| self.recent.contains(it)) {
            return ControlFlow::Continue(());
        }
        for (base, is_public) in part.several_bases() {
            if !is_public {
                return ControlFlow::Break(Stop::Undecided);
            }
            self.chain(base)?;
        }
        if let Some(shared) = shared {
            self.recent.add(shared);
        }
        ControlFlow::Continue(())
    }
}

/// The visits to virtual bases that ended last. Skipping these keeps a stack of diamonds, whose
/// paths double with each, to a few visits per base.
pub(super) struct Recent<T> {
    visits: [MaybeUninit<T>; REMEMBERED],
    count: usize,
}

const REMEMBERED: usize = 64;

impl<T: Copy + PartialEq> Recent<T> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { visits: [const { MaybeUninit::uninit() }; _], count: 0 }
    }

    pub(super) fn contains(&self, visit: T) -> bool {
        // SAFETY: `add` has written that many.
        unsafe { self.visits[..self.count.min(REMEMBERED)].assume_init_ref() }.contains(&visit)
    }

    pub(super) fn add(&mut self, visit: T) {
        self.visits[self.count % REMEMBERED].write(visit);
        self.count += 1;
    }
}

/// A virtual base's class and address.
pub(super) type Shared = (*const u8, *const u8);
