//! `dynamic_cast` by walking an object's bases, following C++'s \[expr.dynamic.cast\]. It serves
//! repeated bases, and objects that C++ made.

use crate::{
    info::ClassInfo,
    rtti::{self, Subobject, itanium, microsoft},
    tables::instance_of,
};
use core::{any::TypeId, ptr};
use vtable_abi::Abi;

/// # Safety
/// `source` must be a live `source_class` whose table has RTTI. `instance` must be given only for
/// a generic cast target.
#[cold]
pub(super) unsafe fn search(
    source: *const u8,
    source_class: &ClassInfo,
    target: &ClassInfo,
    instance: Option<&'static TypeId>,
) -> Option<*const u8> {
    let query = Query { source, source_class, target, instance };
    // SAFETY: the source is alive.
    let vptr = unsafe { source_class.first_vptr().follow(source) };
    // SAFETY: the caller promises a vptr.
    let record = unsafe { rtti::record_of(vptr) };
    // SAFETY: the record is that of the vptr.
    let top = unsafe { rtti::top_of(vptr, record, source_class.abi) };
    // SAFETY: the caller promises that the record is not null.
    match (unsafe { rtti::our_class(record) }, source_class.abi) {
        (Some(class), _) => {
            let is_generic_target = instance.is_some() && ptr::eq(class, target);
            // SAFETY: the dynamic class is then a generic cast target.
            let instance = is_generic_target.then(|| unsafe { instance_of(top, class) }).flatten();
            query.answer(Ours { class, instance, address: top })
        }
        (None, _) if target.cpp_type_name.is_none() && target.export.is_none() => None,
        // SAFETY: the record describes the complete object.
        (None, Abi::Itanium) => query.answer(unsafe { itanium::Part::new(record, top) }),
        // SAFETY: the record describes the complete object.
        (None, Abi::Microsoft) => query.answer(unsafe { microsoft::Part::new(record, top) }),
    }
}

/// A subobject of an object that Rust made.
#[derive(Clone, Copy)]
struct Ours {
    class: &'static ClassInfo,
    instance: Option<&'static TypeId>,
    address: *const u8,
}

impl Subobject for Ours {
    fn address(self) -> *const u8 {
        self.address
    }

    fn is(self, class: &ClassInfo) -> bool {
        ptr::eq(self.class, class)
            || (class.cpp_type_name.is_some() && class.cpp_type_name == self.class.cpp_type_name)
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
#[derive(Clone, Copy)]
struct Path {
    from_top: bool,
    from_source: Option<bool>,
    from_target: Option<(*const u8, bool)>,
}

impl<C> Query<C> {
    pub(crate) fn answer<P: Subobject>(&self, object: P) -> Option<*const u8>
    where
        C: Pattern<P>,
    {
        let mut only = None;
        if self.is_plain(object, &mut only) {
            return only;
        }
        let mut found = Found::default();
        self.visit(
            object,
            Path { from_top: true, from_source: None, from_target: None },
            &mut found,
        );
        // A source class without a C++ name is never met in C++'s records.
        let may_cross = found.source.is_public || found.source.first.is_none();
        (found.within_source.unique())
            .or(found.around_source.unique())
            .or(found.anywhere.unique().filter(|_| may_cross))
    }

    fn is_target<P: Subobject>(&self, part: P) -> bool
    where
        C: Pattern<P>,
    {
        self.target.matches(part) && part.instance() == self.instance
    }

    /// Whether every base is public and there is at most one target, which is then the answer
    /// wherever the source is.
    fn is_plain<P: Subobject>(&self, part: P, only: &mut Option<*const u8>) -> bool
    where
        C: Pattern<P>,
    {
        (!self.is_target(part) || *only.get_or_insert(part.address()) == part.address())
            && part.bases().all(|(base, is_public)| is_public && self.is_plain(base, only))
    }

    fn visit<P: Subobject>(&self, part: P, mut path: Path, found: &mut Found)
    where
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
        for (base, is_public) in part.bases() {
            let path = Path {
                from_top: path.from_top && is_public,
                from_source: path.from_source.map(|so_far| so_far && is_public),
                from_target: path.from_target.map(|(target, so_far)| (target, so_far && is_public)),
            };
            self.visit(base, path, found);
        }
    }
}
