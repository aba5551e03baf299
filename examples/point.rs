//! Lesson 6: an object as a debugger shows it.
//!
//! A `Point` holds a vptr and its field. Its virtual methods are in the table, with the RTTI before
//! slot 0. Its static member and its other methods take no room in either.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use vtable_rt::prelude::*;

/// C++'s static data member.
static COUNT: AtomicUsize = AtomicUsize::new(0);

#[class]
struct Point {
    x: f32,
}

#[methods]
impl Point {
    fn new(x: f32) -> impl Ctor<Self> {
        ctor!(Self { x }).then(|_| {
            COUNT.fetch_add(1, Relaxed);
        })
    }

    /// Takes two slots in the Itanium ABI, and one that is told whether to free in Microsoft's.
    #[virt]
    fn drop(&self) {
        COUNT.fetch_sub(1, Relaxed);
        println!("Point::~Point, x = {:.1}", self.x());
    }

    #[virt]
    fn print(&self) {
        println!("Point::print, x = {:.1}", self.x());
    }

    fn x(&self) -> f32 {
        self.x
    }

    fn count() -> usize {
        COUNT.load(Relaxed)
    }
}

pub(crate) fn main() {
    let first = Owned::new(Point::new(1.5));
    let second = Owned::new(Point::new(2.5));

    println!("The object has no room for the count, x() or count():");
    println!("{}", layout::<Point>());
    println!("The count is at {:p}, and is {}.\n", &COUNT, Point::count());

    println!("All points share one table:");
    println!("{}", dump(&first));
    println!("{}", dump(&second));
    first.print();
    second.print();

    println!("\nDropping an Owned calls the deleting destructor:");
    for point in [first, second] {
        drop(point);
        println!("The count is {}.", Point::count());
    }
}
