//! Lesson 5: one call site, one index, two tables.
//!
//! A virtual call is `object.vptr[index](object)`. The compiler fixes the index, which is the same
//! in a parent and all its children. The object brings the table.

use vtable_rt::prelude::*;

#[class]
struct Parent {}

#[methods]
impl Parent {
    #[virt]
    fn eat(&self) {
        println!("Parent::eat");
    }

    #[virt]
    fn speak(&self) {
        println!("Parent::speak");
    }
}

#[class]
struct Child {
    #[base]
    parent: Parent,
}

#[methods]
impl Child {
    /// Declared first here, yet it keeps the index that `Parent` gave it.
    #[overrides]
    fn speak(&self) {
        println!("Child::speak");
    }
}

pub(crate) fn main() {
    stack!(let parent = ctor!(Parent {}));
    stack!(let child = ctor!(Child { parent: ctor!(Parent {}) }));
    println!("{}\n", dump(parent));
    println!("{}\n", dump(child));

    for object in [parent, child.upcast::<Parent>()] {
        let table = &vtables(object)[0];
        let slot =
            table.slots.iter().find(|slot| slot.method == "speak").expect("a virtual method");
        print!("table {:p}, index {}: {:p}->", table.address, slot.index, slot.address);
        object.speak(); // The one call site.
    }
}
