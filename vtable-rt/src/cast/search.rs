//! C++'s rule for `dynamic_cast` (\[expr.dynamic.cast\]), over any form of RTTI.

use crate::{rtti::Subobject, tables::info::ClassInfo};
use core::{any::TypeId, hint::cold_path, mem::MaybeUninit, ops::ControlFlow, ptr};

/// The target or null, if access and ambiguity play no part, as in most casts. A target at
/// `expected` has the source as a public base, and is the answer in any case.
#[inline(always)]
pub(super) fn scan<P: Subobject>(
    object: P,
    expected: *const u8,
    is_target: impl Fn(P) -> bool,
    is_source: impl Fn(P) -> bool,
) -> Option<*const u8> {
    let (mut found, mut is_in_doubt) = (ptr::null::<u8>(), false);
    let (found_so_far, doubt) = (&mut found, &mut is_in_doubt);
    let end = object.each(
        #[inline(always)]
        move |part, is_public| {
            if is_target(part) {
                let address = part.address();
                if address == expected {
                    return ControlFlow::Break(());
                }
                if !is_public || !found_so_far.is_null() {
                    cold_path();
                    *doubt |= !is_public || *found_so_far != address;
                }
                *found_so_far = address;
            } else if !is_public {
                *doubt |= is_source(part);
            }
            ControlFlow::Continue(())
        },
    )?;
    match end {
        ControlFlow::Break(()) => Some(expected),
        ControlFlow::Continue(()) => (found.is_null() || !is_in_doubt).then_some(found),
    }
}

/// Something that stands for a class in a search over parts of type `P`.
pub(crate) trait Pattern<P>: Copy {
    fn matches(self, part: P) -> bool;
}

impl<P: Subobject> Pattern<P> for &ClassInfo {
    #[inline(always)]
    fn matches(self, part: P) -> bool {
        part.is(self)
    }
}

pub(crate) struct Query<C> {
    pub(crate) source: *const u8,
    pub(crate) source_class: C,
    pub(crate) target: C,
    pub(crate) instance: Option<&'static TypeId>,
}

/// Targets of one kind. A virtual base is met once per path, and is public if any path is.
#[derive(Default)]
struct Candidates {
    first: Option<*const u8>,
    is_public: bool,
    is_ambiguous: bool,
}

impl Candidates {
    #[inline]
    fn add(&mut self, address: *const u8, is_public: bool) {
        self.is_ambiguous |= *self.first.get_or_insert(address) != address;
        self.is_public |= is_public;
    }

    #[inline]
    fn unique(&self) -> Option<*const u8> {
        self.first.filter(|_| self.is_public && !self.is_ambiguous)
    }
}

#[derive(Default)]
struct Found {
    within_source: Candidates,
    around_source: Candidates,
    anywhere: Candidates,
    source: Candidates,
}

/// The way down to a subobject. Each flag says whether it has been public from there on.
#[derive(Clone, Copy, PartialEq)]
struct Path {
    from_top: bool,
    from_source: Option<bool>,
    from_target: Option<(*const u8, bool)>,
}

/// The visits to virtual bases that ended last. Skipping these keeps a stack of diamonds, whose
/// paths double with each, to a few visits per base.
struct Recent {
    visits: [MaybeUninit<Visit>; REMEMBERED],
    count: usize,
}

const REMEMBERED: usize = 64;

/// A class, its address and the way there.
type Visit = (*const u8, *const u8, Path);

impl Recent {
    #[inline]
    fn contains(&self, visit: Visit) -> bool {
        // SAFETY: `add` has written that many.
        unsafe { self.visits[..self.count.min(REMEMBERED)].assume_init_ref() }.contains(&visit)
    }

    #[inline]
    fn add(&mut self, visit: Visit) {
        self.visits[self.count % REMEMBERED].write(visit);
        self.count += 1;
    }
}

impl<C> Query<C> {
    #[allow(dead_code, reason = "some targets use it only with `std`")]
    pub(crate) fn answer<P: Subobject>(&self, object: P) -> Option<*const u8>
    where
        C: Pattern<P>,
    {
        self.expecting(object, ptr::null())
    }

    #[inline(always)]
    pub(super) fn expecting<P: Subobject>(
        &self,
        object: P,
        expected: *const u8,
    ) -> Option<*const u8>
    where
        C: Pattern<P>,
    {
        match scan(
            object,
            expected,
            move |part| self.is_target(part),
            move |part| self.is_source(part),
        ) {
            Some(found) => Some(found).filter(|it| !it.is_null()),
            None => self.by_access(object),
        }
    }

    /// The whole of C++'s rule, for an object with several targets or a base that is not public.
    #[cold]
    #[inline(never)]
    fn by_access<P: Subobject>(&self, object: P) -> Option<*const u8>
    where
        C: Pattern<P>,
    {
        let mut found = Found::default();
        let mut recent = Recent { visits: [const { MaybeUninit::uninit() }; _], count: 0 };
        let path = Path { from_top: true, from_source: None, from_target: None };
        self.visit(object, path, &mut found, &mut recent);
        // A source class without a C++ name is never met in C++'s records.
        let may_cross = found.source.is_public || found.source.first.is_none();
        (found.within_source.unique())
            .or(found.around_source.unique())
            .or(found.anywhere.unique().filter(|_| may_cross))
    }

    #[inline(always)]
    pub(super) fn is_source<P: Subobject>(&self, part: P) -> bool
    where
        C: Pattern<P>,
    {
        part.address() == self.source && self.source_class.matches(part)
    }

    #[inline(always)]
    pub(super) fn is_target<P: Subobject>(&self, part: P) -> bool
    where
        C: Pattern<P>,
    {
        self.target.matches(part) && part.instance() == self.instance
    }

    fn visit<P: Subobject>(&self, part: P, mut path: Path, found: &mut Found, recent: &mut Recent)
    where
        C: Pattern<P>,
    {
        let (address, is_source) = (part.address(), self.is_source(part));
        if is_source {
            found.source.add(address, path.from_top);
            path.from_source = Some(true);
        }
        if self.is_target(part) {
            found.anywhere.add(address, path.from_top);
            if let Some(is_public) = path.from_source {
                found.within_source.add(address, is_public);
            }
            path.from_target = Some((address, true));
        }
        if is_source && let Some((target, is_public)) = path.from_target {
            found.around_source.add(target, is_public);
        }
        let shared = part.shared().map(|class| (class, address, path));
        if shared.is_some_and(|it| recent.contains(it)) {
            return;
        }
        for (base, is_public) in part.bases() {
            let path = Path {
                from_top: path.from_top && is_public,
                from_source: path.from_source.map(|so_far| so_far && is_public),
                from_target: path.from_target.map(|(target, so_far)| (target, so_far && is_public)),
            };
            self.visit(base, path, found, recent);
        }
        if let Some(shared) = shared {
            recent.add(shared);
        }
    }
}
