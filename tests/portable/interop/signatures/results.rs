//! Struct results as SDK headers declare them.

use super::values::{Matrix, Slot};
use std::{cell::Cell, ptr};
use vtable_rt::prelude::*;

#[class(unsafe(extern), struct, name = "signatures::Rig")]
struct Rig {
    id: u64,
}

#[methods]
impl Rig {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn view(&self, eye: i32) -> Matrix;
    #[virt]
    fn first(&self) -> Slot;
    #[link_name = "signatures_next"]
    fn next(&self, step: i32) -> Slot;
    #[link_name = "signatures_none"]
    fn none() -> Slot;
}

#[class]
struct Mirror {
    #[base]
    rig: Rig,
}

#[methods]
impl Mirror {
    #[overrides]
    fn view(&self, eye: i32) -> Matrix {
        Matrix { items: direct!(self.rig.view(eye)).items.map(|item| -item) }
    }
    #[overrides]
    fn first(&self) -> Slot {
        self.next(1)
    }
}

/// Whether `T` is a struct, and so how it returns, is unknown until the class is instantiated.
#[class]
struct Source<T: CppType> {
    value: Cell<T>,
}

#[methods]
impl<T: CppType> Source<T> {
    #[virt]
    fn replace(&self, value: T) -> T {
        self.value.replace(value)
    }
}

unsafe extern "C" {
    safe fn signatures_cpp_rig() -> &'static Rig;
    safe fn signatures_last_of_view(rig: &Rig, eye: i32) -> f32;
    safe fn signatures_first(rig: &Rig) -> u64;
    fn signatures_replace_slot(source: *const (), value: u64) -> u64;
    fn signatures_replace_double(source: *const (), value: f64) -> f64;
}

const ID: u64 = 1 << 40;

#[test]
fn a_matrix_returns_through_a_pointer_on_either_side_of_this() {
    assert_eq!(signatures_cpp_rig().view(2).items, std::array::from_fn(|i| 2.0 * i as f32));
    stack!(let mirror = ctor!(Mirror { rig: Rig::new() }));
    assert_eq!(signatures_last_of_view(mirror, 3), -45.0);
}

#[test]
fn a_struct_that_fits_a_register_needs_only_one_signature() {
    assert_eq!(signatures_cpp_rig().first().items, [ID]);
    stack!(let mirror = ctor!(Mirror { rig: Rig::new() }));
    assert_eq!(signatures_first(mirror), ID + 1);
}

#[test]
fn members_and_static_members_return_structs_under_their_mangled_names() {
    assert_eq!(signatures_cpp_rig().next(5).items, [ID + 5]);
    assert_eq!(Rig::none().items, [u64::MAX]);
}

#[test]
fn a_generic_class_returns_each_type_argument_in_its_own_way() {
    stack!(let slots = ctor!(Source::<Slot> { value: Cell::new(Slot { items: [ID] }) }));
    // SAFETY: the class has the one slot of C++'s `Source<Slot>`.
    assert_eq!(unsafe { signatures_replace_slot(ptr::from_ref(slots).cast(), 3) }, ID);
    assert_eq!(slots.replace(Slot { items: [0] }).items, [3]);

    stack!(let doubles = ctor!(Source::<f64> { value: Cell::new(0.5) }));
    // SAFETY: the class has the one slot of C++'s `Source<double>`.
    assert_eq!(unsafe { signatures_replace_double(ptr::from_ref(doubles).cast(), 1.5) }, 0.5);
    assert_eq!(doubles.replace(0.0), 1.5);
}
