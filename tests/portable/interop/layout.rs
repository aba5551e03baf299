//! Sizes, alignments and offsets, each compared with those of a C++ twin.

use crate::journal::{distance, events};
use vtable_rt::prelude::*;

/// Checks what `layout` reports, and where the parts of a live object really are.
macro_rules! assert_twin {
    ($twin:expr, $Class:ty, $ctor:expr, [$($base:ident)*], [$($field:ident)*]) => {{
        unsafe extern "C" {
            #[link_name = concat!("layout_", $twin)]
            safe fn note_twin();
        }
        let expected = events(|| note_twin());

        let layout = layout::<$Class>();
        let mut reported = vec![format!("size {}", layout.size()), format!("align {}", layout.align())];
        reported.extend(layout.bases().map(|(offset, _)| format!("base {offset}")));
        $(reported.push(format!("{} {}", stringify!($field), layout.offset_of(stringify!($field)).unwrap()));)*
        assert_eq!(reported, expected, "{layout}");

        stack!(let object: &$Class = $ctor);
        let live = [
            format!("size {}", size_of_val(object)),
            format!("align {}", align_of_val(object)),
            $(format!("base {}", distance(object, &*object.$base)),)*
            $(format!("{} {}", stringify!($field), distance(object, &object.$field)),)*
        ];
        assert_eq!(*expected, live, "{layout}");
    }};
}

/// Declares each class, and a test of it.
macro_rules! twins {
    ($(
        $test:ident: $(#[$($attribute:tt)*])? $Class:ident($($base:ident: $Base:ident),*)
        $(virtual $method:ident)? { $($field:ident: $Field:ty = $value:expr),* }
    )*) => {$(
        #[class]
        $(#[$($attribute)*])?
        struct $Class {
            $(#[base] $base: $Base,)*
            $($field: $Field,)*
        }

        #[methods]
        impl $Class {
            fn new() -> impl Ctor<Self> {
                ctor!(Self { $($base: $Base::new(),)* $($field: $value,)* })
            }
            $(#[virt] fn $method(&self) {})?
        }

        #[test]
        fn $test() {
            assert_twin!(stringify!($Class), $Class, $Class::new(), [$($base)*], [$($field)*]);
        }
    )*};
}

#[derive(CppType, Clone, Copy, Default)]
#[repr(C)]
struct Plain {
    a: i32,
    b: u8,
}

#[derive(CppType, Clone, Copy, Default)]
#[repr(C)]
struct Nothing {}

#[derive(CppType, Clone, Copy, Default)]
#[repr(C, align(16))]
struct Aligned {
    value: i32,
}

/// Lets a plain value be made as a class is.
trait New: Default {
    fn new() -> Self {
        Self::default()
    }
}

impl<T: Default> New for T {}

twins! {
    a_class_without_a_vptr: Number() { n: i32 = 0 }
    an_empty_class: Empty() {}
    another_empty_class: Blank() {}
    an_empty_class_with_a_base: OverEmpty(empty: Empty) {}
    a_vptr_alone: Face() virtual face {}
    another_vptr_alone: Mask() virtual mask {}
    a_vptr_and_a_field: Padded() virtual padded { v: i32 = 0 }
    a_class_that_ends_in_padding: Ragged() { a: i32 = 0, b: u8 = 0 }
    a_vptr_and_an_empty_base: FaceOverEmpty(empty: Empty) virtual first {}
    a_vptr_and_another_empty_base: FaceOverBlank(blank: Blank) virtual second {}
    an_over_aligned_class: #[repr(align(32))] Wide() virtual wide { c: u8 = 0 }
    an_over_aligned_field: WideField() virtual wide { a: i32 = 0, b: Aligned = Aligned::new() }
    a_dynamic_base_moves_to_the_front: Reordered(number: Number, padded: Padded) { d: i32 = 0 }
    every_dynamic_base_moves_on_microsoft: TwoTables(number: Number, face: Face, mask: Mask)
        { d: i32 = 0 }
    a_new_vptr_precedes_the_bases: NewVptr(number: Number) virtual own { d: i32 = 0 }
    a_field_after_tail_padding: FieldInPadding(padded: Padded) { d: i32 = 0 }
    a_base_after_tail_padding: BaseInPadding(padded: Padded, number: Number) { d: u8 = 0 }
    tail_padding_of_a_base_without_a_vptr: AfterRagged(ragged: Ragged) { d: u8 = 0 }
    tail_padding_two_levels_down: AfterThat(after_ragged: AfterRagged) { e: u8 = 0, f: i16 = 0 }
    a_member_keeps_its_padding: Holder() virtual own { m: Padded = Padded::new(), d: i32 = 0 }
    one_empty_base: OneEmpty(empty: Empty) virtual own { d: i32 = 0 }
    two_empty_bases: TwoEmpty(empty: Empty, blank: Blank) virtual own { d: i32 = 0 }
    empty_bases_after_a_dynamic_one: EmptyAfterFace(face: Face, empty: Empty, blank: Blank)
        { d: i32 = 0 }
    only_empty_bases: AllEmpty(empty: Empty, blank: Blank) {}
    a_member_of_its_empty_base_class: SameType(empty: Empty) { e: Empty = Empty::new(), d: i32 = 0 }
    an_indirect_empty_base_twice: SameIndirect(face_over_empty: FaceOverEmpty, over_empty: OverEmpty)
        { d: i32 = 0 }
    bases_that_contain_empty_bases: Gapped(face_over_empty: FaceOverEmpty, face_over_blank: FaceOverBlank)
        {}
    padding_from_class_alignment: AfterWide(wide: Wide) { d: u8 = 0 }
    padding_from_field_alignment: AfterWideField(wide_field: WideField) { d: u8 = 0 }
    an_over_aligned_later_base: WideSecond(padded: Padded, wide: Wide) { d: i32 = 0 }
    a_double_after_a_new_vptr: Double() virtual own { d: f64 = 0.0 }
    a_new_vptr_is_padded_for_a_later_field: Shifted() virtual own { a: i32 = 0, d: f64 = 0.0 }
    an_inherited_vptr_is_not_padded: Unshifted(face: Face) { a: i32 = 0, d: f64 = 0.0 }
    a_pod_base_keeps_its_padding: AfterPlain(plain: Plain) { d: u8 = 0 }
    a_pod_base_beside_a_vptr: PlainAndFace(plain: Plain, face: Face) { d: u8 = 0 }
    an_empty_pod_base: AfterNothing(nothing: Nothing) virtual own { d: u8 = 0 }
    a_pod_member: PlainMember(padded: Padded) { c: u8 = 0, p: Plain = Plain::new(), d: u8 = 0 }
}

#[class]
struct Lone<T> {
    t: T,
}

#[methods]
impl<T> Lone<T> {
    #[virt]
    fn own(&self) {}
}

#[class]
struct Between<T> {
    a: i32,
    t: T,
    z: u8,
}

#[methods]
impl<T> Between<T> {
    #[virt]
    fn own(&self) {}
}

#[class]
struct Derived<T> {
    #[base]
    padded: Padded,
    t: T,
}

#[methods]
impl<T> Derived<T> {}

#[class]
struct Tableless<T> {
    a: u8,
    t: T,
}

#[methods]
impl<T> Tableless<T> {}

macro_rules! instances {
    ($($test:ident: $T:ident,)*) => {$(
        #[test]
        fn $test() {
            let t = $T::new();
            assert_twin!(concat!("Lone_", stringify!($T)), Lone<$T>, ctor!(Lone::<$T> { t }), [], [t]);
            let between = ctor!(Between::<$T> { a: 0, t, z: 0 });
            assert_twin!(concat!("Between_", stringify!($T)), Between<$T>, between, [], [a t z]);
            let derived = ctor!(Derived::<$T> { padded: Padded::new(), t });
            assert_twin!(concat!("Derived_", stringify!($T)), Derived<$T>, derived, [padded], [t]);
            let tableless = ctor!(Tableless::<$T> { a: 0, t });
            assert_twin!(concat!("Tableless_", stringify!($T)), Tableless<$T>, tableless, [], [a t]);
        }
    )*};
}

instances! {
    templates_of_a_byte: u8,
    templates_of_an_int: i32,
    templates_of_a_double: f64,
    templates_of_an_over_aligned_struct: Aligned,
}
