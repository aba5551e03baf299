//! `dynamic_cast` and `typeid`: each language's casts on each language's objects.

use crate::journal::{address, distance, events, note};
use std::{
    ffi::{CStr, c_char},
    ptr,
};
use vtable_rt::{Polymorphic, prelude::*};

/// The results of casts to `Root`, `Left`, `Right`, `Side` and `Pair`.
type Results = [*const u8; 5];

unsafe extern "C" {
    safe fn casts_from_root(root: &Root, results: &mut Results);
    safe fn casts_from_left(left: &Left, results: &mut Results);
    safe fn casts_from_side(side: &Side, results: &mut Results);
    safe fn casts_root_to_void(root: &Root) -> *const u8;
    safe fn casts_side_to_void(side: &Side) -> *const u8;
    safe fn casts_side_to_open(side: &Side) -> *const Open;
    safe fn casts_root_to_sealed(root: &Root) -> *const Sealed;
    safe fn casts_side_to_sealed(side: &Side) -> *const Sealed;
    safe fn casts_reference_throws(side: &Side) -> bool;
    safe fn casts_same_type(root: &Root, side: &Side) -> bool;
    safe fn casts_type_name(side: &Side) -> *const c_char;
    safe fn casts_note_type(side: &Side);
    safe fn casts_construct_middles(check: extern "C" fn(&Side, &Left));
    safe fn casts_siblings() -> &'static Views<'static>;
    safe fn casts_below_pair() -> &'static Views<'static>;
    safe fn casts_repeated() -> &'static Views<'static>;
    safe fn casts_private_side() -> &'static Views<'static>;
    safe fn casts_private_pair() -> &'static Views<'static>;
    safe fn casts_diamond() -> &'static Views<'static>;
    safe fn casts_half_private() -> &'static Views<'static>;
}

#[class(unsafe(extern), struct, name = "casts::Root")]
struct Root {
    root: i32,
}

#[methods]
impl Root {
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "casts::Left")]
struct Left {
    #[base]
    parent: Root,
    left: i32,
}

#[methods]
impl Left {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "casts::Right")]
struct Right {
    #[base]
    parent: Root,
    right: i32,
}

#[methods]
impl Right {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "casts::Side")]
struct Side {
    side: i32,
}

#[methods]
impl Side {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "casts::Pair")]
struct Pair {
    #[base]
    first: Left,
    #[base]
    second: Side,
}

#[methods]
impl Pair {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn drop(&self);
}

#[class]
struct Siblings {
    #[base]
    first: Side,
    #[base]
    second: Left,
}

#[methods]
impl Siblings {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { first: Side::new(), second: Left::new() })
    }
}

#[class]
struct BelowPair {
    #[base]
    pair: Pair,
}

#[methods]
impl BelowPair {}

#[class]
struct Repeated {
    #[base]
    first: Left,
    #[base]
    second: Right,
    #[base]
    third: Side,
}

#[methods]
impl Repeated {}

#[class(struct, name = "casts::Open")]
struct Open {
    #[base]
    first: Left,
    #[base]
    second: Side,
}

#[methods]
impl Open {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { first: Left::new(), second: Side::new() })
            .then(|this| note_level(&this.second))
    }
    #[virt]
    fn key(&self) {}
    #[overrides]
    fn drop(&self) {
        note_level(&self.second);
    }
}

#[class(final, struct, name = "casts::Sealed")]
struct Sealed {
    #[base]
    open: Open,
}

#[methods]
impl Sealed {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { open: Open::new() }).then(|this| note_level(&this.second))
    }
    #[overrides]
    fn key(&self) {}
    #[overrides]
    fn drop(&self) {
        note_level(&self.second);
    }
}

/// Wine's `dynamic_cast` ignores ambiguity and access.
const CPP_CASTS_ARE_STRICT: bool = !cfg!(target_env = "msvc");

/// An object, and the subobjects to cast from.
#[repr(C)]
struct Views<'a> {
    top: *const u8,
    roots: [Option<&'a Root>; 2],
    left: &'a Left,
    side: &'a Side,
}

/// For each source and target, the result's offset in the object.
type Offsets = Vec<[Option<isize>; 5]>;

impl<'a> Views<'a> {
    fn new<T>(object: &T, left: &'a Left, right: Option<&'a Right>, side: &'a Side) -> Self {
        let roots = [Some(left.upcast()), right.map(Cast::upcast)];
        Self { top: address(object), roots, left, side }
    }

    fn offsets(
        &self,
        from_root: extern "C" fn(&Root, &mut Results),
        from_left: extern "C" fn(&Left, &mut Results),
        from_side: extern "C" fn(&Side, &mut Results),
    ) -> Offsets {
        let row = |cast: &dyn Fn(&mut Results)| {
            let mut results = [ptr::null(); 5];
            cast(&mut results);
            results.map(|result| (!result.is_null()).then(|| distance(self.top, result)))
        };
        let roots = self.roots.iter().flatten().map(|root| row(&|out| from_root(root, out)));
        roots
            .chain([row(&|out| from_left(self.left, out)), row(&|out| from_side(self.side, out))])
            .collect()
    }

    fn by_cpp(&self) -> Offsets {
        self.offsets(casts_from_root, casts_from_left, casts_from_side)
    }

    fn by_rust(&self) -> Offsets {
        self.offsets(cast_to_all, cast_to_all, cast_to_all)
    }
}

extern "C" fn cast_to_all<Source: Polymorphic>(source: &Source, results: &mut Results) {
    *results = [
        source.dynamic_cast::<Root>().map(address),
        source.dynamic_cast::<Left>().map(address),
        source.dynamic_cast::<Right>().map(address),
        source.dynamic_cast::<Side>().map(address),
        source.dynamic_cast::<Pair>().map(address),
    ]
    .map(|result| result.unwrap_or(ptr::null()));
}

#[track_caller]
fn assert_like_twin(ours: &Views<'_>, twin: &Views<'_>) {
    assert_eq!(ours.by_cpp(), twin.by_cpp());
    assert_eq!(ours.by_rust(), twin.by_rust());
    assert_eq!(casts_side_to_void(ours.side), ours.top);
    for root in ours.roots.iter().flatten() {
        assert_eq!(casts_root_to_void(root), ours.top);
    }
}

#[test]
fn casts_go_down_and_across_and_fail_alike() {
    stack!(let object = Siblings::new());
    let ours = Views::new(object, &object.second, None, &object.first);
    assert_like_twin(&ours, casts_siblings());
    assert_eq!(ours.by_rust(), ours.by_cpp());
    let left = Some(distance(object, ours.left));
    assert_eq!(ours.by_cpp(), [[left, left, None, Some(0), None]; 3]);
    assert!(casts_reference_throws(ours.side));
}

#[test]
fn casts_find_a_cpp_class_in_the_middle() {
    stack!(let object = ctor!(BelowPair { pair: Pair::new() }));
    let ours = Views::new(object, &object.first, None, &object.second);
    assert_like_twin(&ours, casts_below_pair());
    assert_eq!(ours.by_rust(), ours.by_cpp());
}

#[test]
fn a_repeated_base_is_reached_only_from_its_own_branch() {
    stack!(let object = ctor!(Repeated { first: Left::new(), second: Right::new(), third: Side::new() }));
    let ours = Views::new(object, &object.first, Some(&object.second), &object.third);
    assert_like_twin(&ours, casts_repeated());
    assert!(ours.side.dynamic_cast::<Root>().is_none());
    assert!(!casts_reference_throws(ours.side));
    if CPP_CASTS_ARE_STRICT {
        assert_eq!(ours.by_rust(), ours.by_cpp());
    }
}

#[test]
fn rust_casts_through_the_virtual_bases_of_a_cpp_object() {
    let diamond = casts_diamond();
    assert_eq!(diamond.by_rust(), diamond.by_cpp());
    assert!(ptr::eq(diamond.side.dynamic_cast::<Left>().unwrap(), diamond.left));
}

#[test]
fn a_remembered_cast_follows_a_virtual_base_that_a_cpp_subclass_moves() {
    extern "C" fn check(side: &Side, left: &Left) {
        note(if side.dynamic_cast().is_some_and(|it| ptr::eq(it, left)) {
            "found"
        } else {
            "lost"
        });
    }
    for _ in 0..2 {
        assert_eq!(events(|| casts_construct_middles(check)), ["found"; 3]);
    }
}

#[test]
fn one_public_path_to_a_virtual_base_is_enough() {
    let object = casts_half_private();
    assert_eq!(object.by_rust(), object.by_cpp());
    assert!(ptr::eq(object.side.dynamic_cast::<Left>().unwrap(), object.left));
}

#[test]
fn rust_casts_neither_into_nor_out_of_a_private_base() {
    let (private_side, private_pair) = (casts_private_side(), casts_private_pair());
    assert!(private_side.left.dynamic_cast::<Side>().is_none());
    assert!(private_side.side.dynamic_cast::<Left>().is_none());
    assert!(private_pair.side.dynamic_cast::<Right>().is_none());
    // Within the private base, its own bases are public.
    assert!(private_pair.side.dynamic_cast::<Pair>().is_some());
    if CPP_CASTS_ARE_STRICT {
        assert_eq!(private_side.by_rust(), private_side.by_cpp());
        assert_eq!(private_pair.by_rust(), private_pair.by_cpp());
    }
}

#[test]
fn a_cpp_object_is_never_taken_for_a_rust_class() {
    assert!(casts_siblings().side.dynamic_cast::<Siblings>().is_none());
}

#[test]
fn dump_names_a_cpp_object_and_finds_its_start() {
    for (name, views) in [
        ("Repeated", casts_repeated()),
        ("PrivateSide", casts_private_side()),
        ("Diamond", casts_diamond()),
    ] {
        let (text, top) = (dump(views.side), casts_side_to_void(views.side));
        let heading = text.lines().next().unwrap();
        assert!(heading.contains(name) && heading.contains(&format!("{top:p}")), "{text}");
        assert_eq!(vtables(views.side)[0].offset as isize, distance(top, views.side));
    }
}

/// In release, clang compares the vptr with the final class's table symbol instead of using RTTI.
#[test]
fn cpp_casts_to_classes_that_rust_defines() {
    stack!(let open = Open::new());
    stack!(let sealed = Sealed::new());
    assert!(ptr::eq(casts_side_to_open(&open.second), open));
    assert!(ptr::eq(casts_side_to_open(&sealed.second), &*sealed.open));
    assert!(ptr::eq(casts_root_to_sealed(sealed), sealed));
    assert!(ptr::eq(casts_side_to_sealed(&sealed.second), sealed));
    assert!(casts_root_to_sealed(open).is_null());
    assert!(casts_side_to_sealed(&open.second).is_null());
    assert!(casts_side_to_open(casts_siblings().side).is_null());
}

mod elsewhere {
    use super::{Left, Side};
    use vtable_rt::prelude::*;

    #[class]
    pub(super) struct Siblings {
        #[base]
        pub(super) first: Side,
        #[base]
        pub(super) second: Left,
    }

    #[methods]
    impl Siblings {}
}

#[test]
fn typeid_tells_unnamed_classes_from_all_others() {
    stack!(let outer = Siblings::new());
    stack!(let again = Siblings::new());
    stack!(let inner = ctor!(elsewhere::Siblings { first: Side::new(), second: Left::new() }));
    assert!(casts_same_type(&outer.second, again));
    assert!(!casts_same_type(&outer.second, inner));
    assert!(!casts_same_type(&outer.second, casts_siblings().side));
    // SAFETY: `type_info::name` returns a C string.
    let name = unsafe { CStr::from_ptr(casts_type_name(outer)) }.to_string_lossy();
    assert!(name.contains("Siblings"), "{name}");
}

#[test]
fn a_cpp_class_that_rust_constructs_has_its_own_typeid() {
    stack!(let pair = Pair::new());
    assert_eq!(events(|| casts_note_type(&pair.second)), ["Pair"]);
}

/// Notes the object's type as C++ sees it, and whether either language can cast it to `Sealed`.
fn note_level(side: &Side) {
    casts_note_type(side);
    let by_cpp = !casts_side_to_sealed(side).is_null();
    assert_eq!(by_cpp, side.dynamic_cast::<Sealed>().is_some());
    assert_eq!(casts_side_to_void(side), casts_side_to_open(side).cast());
    note(if by_cpp { "cast succeeds" } else { "cast fails" });
}

#[test]
fn cpp_sees_each_level_of_construction_and_destruction() {
    assert_eq!(
        events(|| drop(Owned::new(Sealed::new()))),
        [
            ["Open", "cast fails"],
            ["Sealed", "cast succeeds"],
            ["Sealed", "cast succeeds"],
            ["Open", "cast fails"]
        ]
        .concat()
    );
}
