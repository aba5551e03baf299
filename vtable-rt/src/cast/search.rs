//! `dynamic_cast` by walking an object's bases, following C++'s \[expr.dynamic.cast\]. It serves
//! repeated bases, and objects that C++ made.

use super::scan::{Recent, Shared, scan};
use crate::{
    info::ClassInfo,
    rtti::{self, Subobject, itanium, microsoft, name::Name},
    tables::instance_of,
};
use core::{any::TypeId, ptr};
use vtable_abi::Abi;

/// What a cast asks, whatever the object.
pub(super) struct Request {
    pub(super) source: &'static ClassInfo,
    pub(super) target: &'static ClassInfo,
    /// Given only for a generic target.
    pub(super) instance: Option<&'static TypeId>,
    /// Where the target has the source as a non-virtual base.
    pub(super) source_offset: Option<usize>,
}

impl Request {
    /// Where the target lies if the source is that base of it; else null.
    #[inline(always)]
    fn expected(&self, source: *const u8) -> *const u8 {
        self.source_offset.map_or(ptr::null(), |offset| source.wrapping_sub(offset))
    }
}

/// [`search`], with a shortcut for the usual request: a class of C++'s in an object of C++'s.
///
/// # Safety
/// As for `search`, and the object must be of the Itanium ABI.
#[inline(never)]
pub(super) unsafe fn search_itanium(source: *const u8, request: &Request) -> *const u8 {
    // SAFETY: the source starts with a vptr.
    let record = unsafe { rtti::record_of(source) };
    // SAFETY: the caller promises that the record is not null.
    let class = unsafe { rtti::our_class(record) };
    if let (None, Some(name), None) = (class, request.target.cpp_type_name, request.instance) {
        // SAFETY: the record is that of the source.
        let top = unsafe { rtti::top_of(source, record, Abi::Itanium) };
        // SAFETY: the record describes the complete object.
        let (object, name) = (unsafe { itanium::Part::new(record, top) }, Name::new(name));
        if let Some(found) = scan(object, request.expected(source), move |it| it.is_called(name)) {
            return found;
        }
    }
    // SAFETY: the caller's promise.
    unsafe { search(source, request) }
}

/// The target, or null.
///
/// # Safety
/// `source` must be a live object of the request's source class, whose table has RTTI.
#[inline(never)]
pub(super) unsafe fn search(source: *const u8, request: &Request) -> *const u8 {
    let &Request { source: source_class, target, instance, .. } = request;
    let (query, expected) =
        (Query { source, source_class, target, instance }, request.expected(source));
    // SAFETY: the source is alive.
    let vptr = unsafe { source_class.first_vptr().follow(source) };
    // SAFETY: the caller promises a vptr.
    let record = unsafe { rtti::record_of(vptr) };
    // SAFETY: the record is that of the vptr.
    let top = unsafe { rtti::top_of(vptr, record, source_class.abi) };
    // Microsoft can put two empty bases of one class at one address, where a walk takes them for
    // one. A target without a vptr is never around the source, so a second one is always too many.
    let may_coincide = || {
        matches!(source_class.abi, Abi::Microsoft)
            && target.tables.is_empty()
            && instance.is_none()
            && occurrences(source_class, target) == 0
    };
    // SAFETY: the caller promises that the record is not null.
    let found = match (unsafe { rtti::our_class(record) }, source_class.abi) {
        (Some(class), _) if may_coincide() && occurrences(class, target) > 1 => None,
        (Some(class), _) => {
            let is_generic_target = instance.is_some() && ptr::eq(class, target);
            // SAFETY: it runs only if the dynamic class is a generic cast target.
            let read = || unsafe { instance_of(top, class, class.table_end(0)) };
            let instance = is_generic_target.then(read).flatten();
            query.expecting(Ours { class, instance, address: top, is_virtual: false }, expected)
        }
        (None, Abi::Itanium) => {
            // SAFETY: the record describes the complete object.
            query.expecting(unsafe { itanium::Part::new(record, top) }, expected)
        }
        (None, Abi::Microsoft) => {
            // SAFETY: the record describes the complete object.
            let object = unsafe { microsoft::Part::new(record, top) };
            query
                .expecting(object, expected)
                .filter(|_| !(may_coincide() && object.repeats(target)))
        }
    };
    found.unwrap_or(ptr::null())
}

/// Whether every object with the source's table has its bases in the same places.
///
/// A class under construction keeps its own tables in the bases that the VTT leaves out, those with
/// no virtual base above or below them, while its virtual bases are where a subclass put them.
///
/// # Safety
/// As for [`search_itanium`].
#[allow(dead_code, reason = "only some targets have the cache")]
pub(super) unsafe fn table_settles_layout(source: *const u8, request: &Request) -> bool {
    fn has_virtual_base<P: Subobject>(part: P) -> bool {
        let mut bases = part.bases().enumerate();
        bases.any(|(index, (base, _))| part.is_virtual_base(index) || has_virtual_base(base))
    }
    fn has_fixed_base<P: Subobject>(part: P, address: *const u8) -> bool {
        let mut fixed = part.bases().enumerate().filter(|&(index, _)| !part.is_virtual_base(index));
        fixed.any(|(_, (base, _))| base.address() == address || has_fixed_base(base, address))
    }
    fn is_settled<P: Subobject>(object: P, source: *const u8) -> bool {
        !has_virtual_base(object) || !has_fixed_base(object, source)
    }
    // SAFETY: the source starts with a vptr.
    let record = unsafe { rtti::record_of(source) };
    // SAFETY: the record is that of the source.
    let top = unsafe { rtti::top_of(source, record, Abi::Itanium) };
    if source == top || !request.source.virtual_bases.is_empty() {
        return true;
    }
    // SAFETY: the caller promises that the record is not null.
    match unsafe { rtti::our_class(record) } {
        Some(class) => {
            is_settled(Ours { class, instance: None, address: top, is_virtual: false }, source)
        }
        // SAFETY: the record describes the complete object.
        None => is_settled(unsafe { itanium::Part::new(record, top) }, source),
    }
}

/// How many subobjects of class `target` a `class` has.
fn occurrences(class: &ClassInfo, target: &ClassInfo) -> usize {
    fn outside_virtual_bases(class: &ClassInfo, target: &ClassInfo) -> usize {
        let bases = class.bases.iter().filter(|base| !base.route.is_virtual());
        let below: usize = bases.map(|base| outside_virtual_bases(base.class, target)).sum();
        below + usize::from(is_same(class, target))
    }
    let roots = class.virtual_bases.iter().map(|base| base.class).chain([class]);
    roots.map(|root| outside_virtual_bases(root, target)).sum()
}

fn is_same(one: &ClassInfo, other: &ClassInfo) -> bool {
    ptr::eq(one, other)
        || (other.cpp_type_name.is_some() && other.cpp_type_name == one.cpp_type_name)
}

/// A subobject of an object that Rust made.
#[derive(Clone, Copy)]
struct Ours {
    class: &'static ClassInfo,
    instance: Option<&'static TypeId>,
    address: *const u8,
    is_virtual: bool,
}

impl Subobject for Ours {
    fn is_virtual_base(self, index: usize) -> bool {
        self.class.bases[index].route.is_virtual()
    }

    fn shared(self) -> Option<*const u8> {
        self.is_virtual.then(|| ptr::from_ref(self.class).cast())
    }

    fn address(self) -> *const u8 {
        self.address
    }

    fn is(self, class: &ClassInfo) -> bool {
        is_same(self.class, class)
    }

    fn instance(self) -> Option<&'static TypeId> {
        self.instance
    }

    fn bases(self) -> impl Iterator<Item = (Self, bool)> {
        self.class.bases.iter().map(move |base| {
            (
                Self {
                    class: base.class,
                    instance: base.instance,
                    // SAFETY: the subobject is alive.
                    address: unsafe { base.route.follow(self.address) },
                    is_virtual: base.route.is_virtual(),
                },
                true,
            )
        })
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
    fn add(&mut self, address: *const u8, is_public: bool) {
        self.is_ambiguous |= *self.first.get_or_insert(address) != address;
        self.is_public |= is_public;
    }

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

impl<C> Query<C> {
    #[allow(dead_code, reason = "some targets use it only with `std`")]
    pub(crate) fn answer<P: Subobject>(&self, object: P) -> Option<*const u8>
    where
        C: Pattern<P>,
    {
        self.expecting(object, ptr::null())
    }

    #[inline(always)]
    fn expecting<P: Subobject>(&self, object: P, expected: *const u8) -> Option<*const u8>
    where
        C: Pattern<P>,
    {
        match scan(object, expected, |part| self.is_target(part)) {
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
        let path = Path { from_top: true, from_source: None, from_target: None };
        self.visit(object, path, &mut found, &mut Recent::new());
        // A source class without a C++ name is never met in C++'s records.
        let may_cross = found.source.is_public || found.source.first.is_none();
        (found.within_source.unique())
            .or(found.around_source.unique())
            .or(found.anywhere.unique().filter(|_| may_cross))
    }

    #[inline(always)]
    fn is_target<P: Subobject>(&self, part: P) -> bool
    where
        C: Pattern<P>,
    {
        self.target.matches(part) && part.instance() == self.instance
    }

    fn visit<P: Subobject>(
        &self,
        part: P,
        mut path: Path,
        found: &mut Found,
        recent: &mut Recent<(Shared, Path)>,
    ) where
        C: Pattern<P>,
    {
        let address = part.address();
        let is_source = address == self.source && self.source_class.matches(part);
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
        let shared = part.shared().map(|class| ((class, address), path));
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
