//! Lesson 2: the vptr through an object's life.
//!
//! Each constructor and destructor first points the vptr at its own class's table. An object is a
//! `Base`, then a child, then a `Base` again, so a virtual call never reaches a part that is dead.

use vtable_rt::prelude::*;

#[class]
struct Base {}

#[methods]
impl Base {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {}).then(|this| show_vptr("Base()", this))
    }

    #[virt]
    fn drop(&self) {
        show_vptr("~Base()", self);
        go_print(self); // The child is gone by now.
    }

    #[virt]
    fn print(&self) {
        println!("  Base::print");
    }
}

#[class]
struct Son {
    #[base]
    base: Base,
}

#[methods]
impl Son {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { base: Base::new() }).then(|this| show_vptr("Son()", this))
    }

    #[overrides]
    fn drop(&self) {
        show_vptr("~Son()", self);
    }

    #[overrides]
    fn print(&self) {
        println!("  Son::print");
    }
}

#[class]
struct Daughter {
    #[base]
    base: Base,
}

#[methods]
impl Daughter {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { base: Base::new() }).then(|this| show_vptr("Daughter()", this))
    }

    #[overrides]
    fn drop(&self) {
        show_vptr("~Daughter()", self);
    }

    #[overrides]
    fn print(&self) {
        println!("  Daughter::print");
    }
}

fn go_print(object: &Base) {
    object.print();
}

fn show_vptr(level: &str, object: &Base) {
    let table = &vtables(object)[0];
    println!("  {level:<11} vptr = {:p}, the table of {}", table.address, table.subobject);
}

pub(crate) fn main() {
    println!("Construction starts at the base:");
    let son = Owned::upcast::<Base>(Owned::new(Son::new()));
    let daughter = Owned::upcast::<Base>(Owned::new(Daughter::new()));

    println!("\ngo_print(&Base) reaches each child:");
    go_print(&son);
    go_print(&daughter);

    println!("\nDestruction ends at the base, where go_print reaches only the base:");
    drop(son);
    drop(daughter);
}
