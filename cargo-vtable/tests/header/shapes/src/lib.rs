//! One of everything that a header can hold. `../host.cpp` uses it.

use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_void};

use vtable_rt::prelude::*;

type Real = f32;
const CORNERS: usize = 2;

/// Ends in a backslash \
/// or a trigraph ??/
/// and has */ and "quotes" and	a tab.
#[allow(clippy::tabs_in_doc_comments)]
#[derive(CppType, Clone, Copy)]
#[repr(C)]
pub struct Point {
    pub x: Real,
    pub y: Real,
}

#[derive(CppType)]
#[cpp(name = "geo::Bounds")]
#[repr(C)]
pub struct Bounds {
    pub corners: [Point; CORNERS],
    pub class: Style,
    pub owner: *const Vec<u8>,
    pub number: Number,
    pub header: Header,
}

#[derive(CppType, Clone, Copy)]
#[cpp(name = "geo::Style")]
#[repr(i8)]
pub enum Style {
    /// Not drawn.
    Hidden = -1,
    Solid = 7,
    NULL = 8,
}

#[derive(CppType, Clone, Copy)]
#[cpp(name = "geo::Flags")]
#[repr(transparent)]
pub struct Flags(u16);

#[derive(CppType, Clone, Copy)]
#[repr(transparent)]
pub struct Id(u32);

#[derive(CppType)]
#[repr(C)]
pub union Number {
    pub whole: u64,
    pub real: f64,
}

#[derive(CppType)]
#[repr(C, packed(2))]
pub struct Header(u8, u32);

/// Anything with an area.
#[class(export, name = "geo::Shape")]
pub struct Shape {
    /// Never changes.
    pub id: Id,
    pub origin: Cell<Point>,
    label: RefCell<String>,
    sides: u8,
}

#[methods]
impl Shape {
    pub fn new(id: Id) -> impl Ctor<Self> {
        let (origin, label) = (Cell::new(Point { x: 1.0, y: 2.0 }), RefCell::new("shape".into()));
        ctor!(Self { id, origin, label, sides: 1 })
    }
    #[method(name = "scale")]
    fn in_rust_only(&self) {}
    #[virt]
    fn drop(&self) {
        self.in_rust_only();
    }
    /// In square units.
    #[virt(pure, const)]
    pub fn area(&self) -> f64;
    #[virt(rust)]
    pub fn describe(&self) -> String {
        format!("{} of area {}", self.label.borrow(), self.area())
    }
    #[virt(const)]
    pub fn sides(&self) -> u32 {
        self.sides.into()
    }
    #[virt]
    pub fn scale(&self, new: i32) -> i32 {
        new + 1
    }
    #[virt(name = "scale", stdcall)]
    pub fn scale_by(&self, by: Point, flags: Flags) -> Point {
        Point { x: by.x * f32::from(flags.0), y: by.y }
    }
    #[virt(signature = "_(_&, _)")]
    pub fn measure(&self, bounds: *mut Bounds, visit: Option<extern "C" fn(*mut c_void)>) -> Style {
        if bounds.is_null() || visit.is_some() { Style::Hidden } else { Style::Solid }
    }
    #[method(name = "operator bool", const)]
    pub fn is_visible(&self) -> bool {
        self.area() > 0.0
    }
    pub fn description_length(shape: &Self) -> usize {
        shape.describe().len()
    }
    pub fn fail(&self) {
        panic!("failed on purpose");
    }
}

#[class(export, struct, name = "geo::text::Named")]
pub struct Named {}

#[methods]
impl Named {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn drop(&self) {}
    #[virt(const)]
    pub fn name(&self) -> *const c_char {
        c"nameless".as_ptr()
    }
    #[virt(const)]
    pub fn same(&self) -> &Named {
        self
    }
}

#[class(export, name = "geo::Square")]
pub struct Square {
    #[base]
    shape: Shape,
    #[base]
    named: Named,
    side: f64,
    wide: u128,
}

#[methods]
impl Square {
    pub fn new(side: f64) -> impl Ctor<Self> {
        assert!(side >= 0.0, "a side is negative");
        ctor!(Self { shape: Shape::new(Id(4)), named: Named::new(), side, wide: 0 })
    }
    pub fn copy(other: &Self) -> impl Ctor<Self> {
        Self::new(other.side + other.wide as f64)
    }
    #[overrides]
    pub fn area(&self) -> f64 {
        self.side * self.side
    }
    #[overrides(final)]
    pub fn name(&self) -> *const c_char {
        c"square".as_ptr()
    }
}

/// C++ can only call this one.
#[class(final, name = "geo::Stack<struct Point, 3>")]
#[repr(align(32))]
pub struct Stack {
    #[base]
    top: Point,
}

#[methods]
impl Stack {
    #[virt]
    fn drop(&self) {}
    #[virt]
    pub fn delete(&self, _names: Option<&Vec<String>>, unix: Real) -> Real {
        self.top.y + unix
    }
}

#[unsafe(no_mangle)]
extern "C" fn shapes_new_stack() -> *mut Stack {
    Owned::into_raw(Owned::new(ctor!(Stack { top: Point { x: 0.0, y: 5.0 } })))
}

/// The side of the square that this is part of, or else 0.
#[unsafe(no_mangle)]
extern "C" fn shapes_side(named: &Named) -> f64 {
    named.dynamic_cast::<Shape>().and_then(Cast::dynamic_cast::<Square>).map_or(0.0, |it| it.side)
}

#[class(export, name = "geo::Outline")]
pub struct Outline {
    #[base(virtual)]
    named: Named,
    width: u16,
    dashes: Vec<u8>,
}

#[methods]
impl Outline {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { named: Named::new(), width: 2, dashes: vec![1] })
    }
    #[overrides]
    pub fn name(&self) -> *const c_char {
        if usize::from(self.width) > self.dashes.len() { c"outline" } else { c"" }.as_ptr()
    }
    #[overrides]
    pub fn same(&self) -> &Outline {
        self
    }
}
