//! Lesson 4: multiple inheritance needs a table per base.
//!
//! The second base lies further into the object, so an upcast to it shifts the pointer. Where its
//! table leads to an override that expects the whole object, a thunk shifts the pointer back.

use std::ptr;
use vtable_rt::prelude::*;

#[class]
struct Nio {
    battery: i32,
}

#[methods]
impl Nio {
    #[virt]
    fn test1(&self) {
        println!("Nio::test1, this = {self:p}");
    }

    #[virt]
    fn test2(&self) {
        println!("Nio::test2, this = {self:p}, {} kWh", self.battery);
    }
}

#[class]
struct Xpeng {
    range: i32,
}

#[methods]
impl Xpeng {
    #[virt]
    fn test1(&self) {
        println!("Xpeng::test1, this = {self:p}");
    }

    #[virt]
    fn test2(&self) {
        println!("Xpeng::test2, this = {self:p}, {} km", self.range);
    }
}

#[class]
struct Nea {
    #[base]
    nio: Nio,
    #[base]
    xpeng: Xpeng,
}

#[methods]
impl Nea {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { nio: ctor!(Nio { battery: 75 }), xpeng: ctor!(Xpeng { range: 700 }) })
    }

    /// Overrides the `test1` of both bases.
    #[overrides]
    fn test1(&self) {
        println!("Nea::test1, this = {self:p}");
    }

    /// Goes at the end of the first table.
    #[virt]
    fn test3(&self) {
        println!("Nea::test3, this = {self:p}");
    }
}

pub(crate) fn main() {
    stack!(let nea = Nea::new());
    println!("{}\n", layout::<Nea>());
    println!("{}\n", dump(nea));

    let nio = nea.upcast::<Nio>();
    println!("&Nio = {nio:p}, shifted by {}", shift(nea, nio));
    nio.test1();
    nio.test2();
    nea.test3();

    let xpeng = nea.upcast::<Xpeng>();
    println!("\n&Xpeng = {xpeng:p}, shifted by {}", shift(nea, xpeng));
    xpeng.test1(); // Through the thunk, which undoes the shift.
    xpeng.test2();
}

fn shift<Base>(object: &Nea, base: &Base) -> usize {
    ptr::from_ref(base).addr() - ptr::from_ref(object).addr()
}
