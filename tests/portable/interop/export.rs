//! C++ constructs, destroys and derives from exported classes.

use crate::journal::{address, events, note};
use std::{
    cell::Cell,
    ffi::{CStr, c_char, c_int, c_long},
};
use vtable_rt::prelude::*;

#[allow(improper_ctypes)]
unsafe extern "C" {
    safe fn export_new_circle() -> *mut Shape;
    safe fn export_new_tile() -> *mut Named;
    safe fn export_new_twins() -> *mut Named;
    safe fn export_new_square() -> *mut Square;
    fn export_delete(named: *mut Named, globally: bool);
    safe fn export_call_everything();
    safe fn export_use_values();
    safe fn export_use_arrays();
    #[cfg(target_env = "msvc")]
    safe fn export_delete_arrays_as_cl_does();
}

#[derive(CppType)]
#[repr(C)]
pub struct ExportedSize {
    width: f32,
    height: f32,
}

mod types {
    use vtable_rt::prelude::*;

    #[derive(CppType, Clone, Copy)]
    #[cpp(name = "exported::Corner")]
    #[repr(u8)]
    pub enum Corner {
        Sharp,
        Round,
    }

    #[derive(CppType)]
    #[cpp(name = "exported::Wide")]
    #[repr(C)]
    pub struct Wide(pub [i64; 5]);

    #[derive(CppType)]
    #[repr(transparent)]
    pub struct Step(pub i16);
}
use types::{Corner, Step, Wide as Renamed};

type Number = i32;

#[class(export, name = "exported::Shape")]
pub struct Shape {
    id: u32,
}

#[methods]
impl Shape {
    pub fn new(id: u32) -> impl Ctor<Self> {
        ctor!(Self { id }).then(|this| note(format!("Shape with {} sides", this.sides())))
    }
    #[virt]
    fn drop(&self) {
        note(format!("~Shape with {} sides", self.sides()));
    }
    #[virt(pure, const)]
    pub fn area(&self) -> f64;
    #[virt(const)]
    pub fn sides(&self) -> u32 {
        1
    }
    #[virt]
    pub fn bounds(&self, corner: Corner) -> ExportedSize {
        ExportedSize { width: 0.0, height: (self.id + corner as u32) as f32 }
    }
    #[virt]
    pub fn mark(&self, letter: c_char, count: c_long) -> c_int {
        c_int::from(letter) + count as c_int
    }
    #[virt(name = "mark")]
    unsafe fn mark_text(&self, text: *const c_char) -> c_int {
        // SAFETY: C++ passes a C string.
        unsafe { CStr::from_ptr(text) }.count_bytes() as c_int
    }
    #[virt(rust)]
    pub fn describe(&self, prefix: &str) -> String {
        format!("{prefix}{} of area {}", self.id, self.area())
    }
    #[virt(const)]
    pub fn corner(&self, other: Option<&Square>) -> types::Corner {
        other.map_or(Corner::Sharp, |_| Corner::Round)
    }
    #[method(name = "operator==", const)]
    pub fn equals(&self, other: &Self) -> bool {
        self.id == other.id
    }
    pub fn spread(first: i64, next: extern "C" fn(i64) -> i64) -> Renamed {
        let mut last = first;
        Renamed([(); 5].map(|()| {
            let current = last;
            last = next(last);
            current
        }))
    }
    #[method(signature = "int32_t(int32_t)")]
    pub fn twice(value: Number) -> Number {
        2 * value
    }
    #[method(rust)]
    pub fn label(&self) -> String {
        self.describe("#")
    }
}

#[class(export, struct, name = "exported::Named")]
pub struct Named {}

#[methods]
impl Named {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn drop(&self) {
        note("~Named");
    }
    #[virt(const)]
    pub fn name(&self) -> *const c_char {
        c"nameless".as_ptr()
    }
    #[virt]
    pub fn code(&self, _step: Step) -> Renamed {
        Renamed([0; 5])
    }
}

#[class(export, name = "exported::Square")]
pub struct Square {
    #[base]
    shape: Shape,
    #[base]
    named: Named,
    side: Cell<f64>,
}

#[methods]
impl Square {
    pub fn unit() -> impl Ctor<Self> {
        Self::new(0, 1.0)
    }
    pub fn new(id: u32, side: f64) -> impl Ctor<Self> {
        ctor!(Self { shape: Shape::new(id), named: Named::new(), side: Cell::new(side) })
    }
    #[overrides]
    pub fn area(&self) -> f64 {
        self.side.get().powi(2)
    }
    #[overrides]
    pub fn name(&self) -> *const c_char {
        c"square".as_ptr()
    }
    #[overrides]
    pub fn code(&self, step: Step) -> Renamed {
        Renamed([i64::from(step.0) * i64::from(self.id); 5])
    }
    pub fn grow(&self, by: &Shape, calls: &Cell<u16>) {
        self.side.set(self.side.get() + f64::from(by.id));
        calls.set(calls.get() + 1);
    }
}

thread_local!(static NUMBERS: Cell<u8> = const { Cell::new(0) });

#[class(export, name = "exported::Aligned")]
#[repr(align(64))]
pub struct Aligned {
    number: u8,
}

#[methods]
impl Aligned {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { number: NUMBERS.replace(NUMBERS.get() + 1) })
    }
    #[virt]
    fn drop(&self) {
        note(format!("~Aligned {}", self.number));
    }
}

#[class(export, name = "exported::Counter")]
pub struct Counter {
    value: Cell<i32>,
    step: u8,
}

#[methods]
impl Counter {
    pub fn new(start: i32) -> impl Ctor<Self> {
        ctor!(Self { value: Cell::new(start), step: 3 })
    }
    pub fn next(&self) -> i32 {
        self.value.replace(self.value.get() + i32::from(self.step))
    }
}

#[class(export, name = "exported::Box<enum exported::Corner, 3>")]
pub struct Crate {}

#[methods]
impl Crate {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn drop(&self) {}
    #[virt]
    pub fn capacity(&self, other: *const Crate) -> i32 {
        3 * i32::from(std::ptr::eq(self, other))
    }
}

fn own<T: Class>(object: *mut T) -> Owned<T> {
    // SAFETY: every caller passes a new object of C++'s.
    unsafe { Owned::from_raw(object) }
}

#[test]
fn rust_calls_the_overrides_of_a_cpp_subclass_and_deletes_it() {
    let noted = events(|| {
        let circle = own(export_new_circle());
        assert_eq!((circle.sides(), direct!(circle.sides())), (101, 1));
        assert_eq!(circle.label(), "#7 of area 3");
    });
    assert_eq!(noted, ["Shape with 1 sides", "Circle()", "~Circle", "~Shape with 1 sides"]);
}

#[test]
fn cpp_calls_inherited_bodies_of_every_kind() {
    let expected = [
        "Shape with 1 sides",
        "area 45",
        "sides 1",
        "bounds 9",
        "mark 99",
        "mark 4",
        "corner 1",
        "square",
        "nameless",
        "code -24",
        "code 40",
        "grown 102",
        "equal 1",
        "static 181",
        "casts 1",
        "~Tile",
        "~Named",
        "~Shape with 1 sides",
    ];
    assert_eq!(events(|| export_call_everything()), expected);
}

#[test]
fn cpp_keeps_objects_on_its_stack() {
    let noted = events(|| export_use_values());
    assert_eq!(noted[1..6], ["typeid 1", "next 4", "next 7", "tag 1", "capacity 3"]);
    assert_eq!(noted[6..], ["~Named", "~Shape with 1 sides"]);
}

#[test]
fn cpp_makes_and_deletes_arrays() {
    NUMBERS.set(0);
    assert_eq!(
        events(|| export_use_arrays()),
        ["~Named", "~Named", "misalignment 0", "~Aligned 1", "~Aligned 0", "~Aligned 2"]
    );
}

#[cfg(target_env = "msvc")]
#[test]
fn the_destructor_slot_deletes_arrays() {
    NUMBERS.set(0);
    let (noted, shape) = (events(|| export_delete_arrays_as_cl_does()), "~Shape with 1 sides");
    assert_eq!(noted[2..], ["~Named", shape, "~Named", shape, "~Aligned 1", "~Aligned 0"]);
}

#[test]
fn either_side_deletes_what_either_made() {
    let makers: [fn() -> Owned<Square>; 2] =
        [|| own(export_new_square()), || Owned::new(Square::new(1, 3.0))];
    for make in makers {
        for globally in [None, Some(false), Some(true)] {
            let named = Owned::upcast::<Named>(make());
            let noted = events(|| match globally {
                // SAFETY: we own the object.
                Some(globally) => unsafe { export_delete(Owned::into_raw(named), globally) },
                None => drop(named),
            });
            assert_eq!(noted, ["~Named", "~Shape with 1 sides"]);
        }
    }
}

#[test]
fn casts_find_rust_bases_in_a_cpp_subclass() {
    let tile = own(export_new_tile());
    let square = tile.dynamic_cast::<Square>().unwrap();
    assert_eq!((square.side.get(), square.area()), (2.0, 4.5));
    assert_eq!(tile.dynamic_cast::<Shape>().map(address), Some(address(&*square.shape)));
    assert!(tile.dynamic_cast::<Aligned>().is_none());
    assert!(own(export_new_circle()).dynamic_cast::<Square>().is_none());

    let twins = own(export_new_twins());
    assert_eq!(twins.dynamic_cast::<Square>().map(|square| square.id), Some(8));
    assert!(twins.dynamic_cast::<Shape>().is_none(), "it has two");
}
