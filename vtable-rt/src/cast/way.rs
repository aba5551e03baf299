//! Turns the answer for one object into one that holds for every object with the same table.
//!
//! Most tables, construction tables too, belong to one subobject in one layout. But a class under
//! construction has its virtual bases where a subclass put them, and keeps some of its own tables:
//! any in Microsoft's ABI, and in Itanium's those that the VTT leaves out, of the secondary bases
//! with no virtual base above or below them.

use super::{holder_of, ours::Ours, request::Request, search::Query};
use crate::{
    rtti::{self, Foreign, Routed, microsoft},
    storage::route::Route,
    tables::info::ClassInfo,
};
use vtable_abi::Abi;

/// How to come by the answer again.
pub(super) enum Way {
    /// The cast fails, or the target is always that far from the vptr.
    SameDistance,
    /// Find the top of the object, and follow this.
    FromTop(Route),
}

/// The way to `found`, which is the request's answer, unless it takes a walk.
///
/// # Safety
/// As for [`super::look_up`].
pub(super) unsafe fn to<F: Foreign>(
    found: *const u8,
    source: *const u8,
    request: &Request,
) -> Option<Way> {
    // SAFETY: the caller's promise.
    let holder = unsafe { holder_of::<F>(source, request) };
    // SAFETY: the holder starts with a vptr.
    let record = unsafe { rtti::record_if_any(holder, F::ABI) };
    if record.is_null() {
        return Some(Way::SameDistance);
    }
    // SAFETY: the record is that of the holder.
    let (top, query) = (unsafe { rtti::top_of(holder, record, F::ABI) }, request.about(source));
    if matches!(F::ABI, Abi::Itanium)
        && (found.is_null() || source == top || !request.source.virtual_bases.is_empty())
    {
        return Some(Way::SameDistance);
    }
    // SAFETY: a record from a table.
    let survey = match unsafe { rtti::our_class(record) } {
        Some(class) => {
            // SAFETY: an object of that class is alive there.
            let whole = unsafe { Ours::whole(class, top, request) };
            // SAFETY: as above.
            Survey::of(unsafe { Ours::at(&whole, top) }, &query, found)
        }
        // SAFETY: the record describes the complete object.
        None => Survey::of(unsafe { F::at(record, top) }, &query, found),
    };
    match F::ABI {
        Abi::Itanium => survey.in_itanium(),
        Abi::Microsoft => {
            // SAFETY: the record is a locator.
            survey.in_microsoft(&query, found, unsafe { microsoft::has_vtordisp(record) })
        }
    }
}

/// The routes to the parts of one kind. A virtual base may come up more than once.
#[derive(Default)]
struct Routes {
    first: Option<Route>,
    has_others: bool,
}

impl Routes {
    #[inline]
    fn add(&mut self, route: Route) {
        let key = |Route { pointer, entry, offset }| (pointer, entry, offset);
        self.has_others |= key(*self.first.get_or_insert(route)) != key(route);
    }
}

#[derive(Default)]
struct Survey {
    to_found: Routes,
    to_source_class: Routes,
    has_met_source: bool,
    /// Whether a part outside the virtual bases starts where the source does.
    is_source_fixed: bool,
}

impl Survey {
    fn of<P: Routed>(object: P, query: &Query<&ClassInfo>, found: *const u8) -> Self {
        let mut survey = Self::default();
        object.each_route(Route::HERE, &mut |part, route| {
            if part.address() == found && query.is_target(part) {
                survey.to_found.add(route);
            }
            if part.is(query.source_class) {
                survey.to_source_class.add(route);
            }
            survey.has_met_source |= query.is_source(part);
            survey.is_source_fixed |= part.address() == query.source && !route.is_virtual();
        });
        survey
    }

    #[inline]
    fn in_itanium(self) -> Option<Way> {
        if !self.is_source_fixed {
            return Some(Way::SameDistance);
        }
        let route = self.to_found.first?;
        Some(if route.is_virtual() { Way::FromTop(route) } else { Way::SameDistance })
    }

    #[inline]
    fn in_microsoft(
        self,
        query: &Query<&ClassInfo>,
        found: *const u8,
        has_vtordisp: bool,
    ) -> Option<Way> {
        // A source that is not where the RTTI has it belongs to an object that has been misplaced.
        let is_misplaced = !self.has_met_source && self.to_source_class.first.is_some();
        // Two sources share their table if it is that of a virtual base.
        let may_share = query.source_class.first_vptr().is_virtual()
            && (self.to_source_class.has_others || !self.has_met_source);
        // Two empty targets can coincide in one layout and not in another.
        if is_misplaced || may_share || self.to_found.has_others {
            return None;
        } else if found.is_null() {
            return Some(Way::SameDistance);
        }
        let route = self.to_found.first?;
        Some(if has_vtordisp || route.is_virtual() {
            Way::FromTop(route)
        } else {
            Way::SameDistance
        })
    }
}
