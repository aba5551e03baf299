//! Virtual calls in both directions. Where it can, a test runs one check on an object of each
//! language.

use crate::journal::{events, note};
use std::{cell::Cell, ptr};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn calls_memo() -> &'static Doc;
    safe fn calls_draw(draw: &Draw) -> i32;
    safe fn calls_save(save: &Save, copies: i32) -> i32;
    safe fn calls_edit(doc: &Doc) -> i32;
    safe fn calls_as_save(doc: &Doc) -> *const Save;
    safe fn calls_fuel() -> &'static Fuel;
    safe fn calls_heat() -> &'static Heat;
    safe fn calls_read(gauge: &Gauge) -> i32;
    safe fn calls_own_level(gauge: &Gauge) -> i32;
    safe fn calls_printer() -> &'static Out;
    safe fn calls_use_out(out: &Out);
    safe fn calls_new_tape() -> *mut Dev;
    fn calls_use_and_delete(dev: *mut Dev);
    safe fn calls_assign(to: &Node, from: &Node);
    safe fn calls_leaf_b(leaf: &Leaf) -> i32;
}

#[class(unsafe(extern), struct, name = "calls::Draw")]
struct Draw {}

#[methods]
impl Draw {
    #[virt]
    fn draw(&self) -> i32 {
        1
    }
}

#[class(unsafe(extern), struct, name = "calls::Save")]
struct Save {}

#[methods]
impl Save {
    #[virt]
    fn save(&self, _copies: i32) -> i32 {
        2
    }
}

#[class(unsafe(extern), struct, name = "calls::Doc")]
struct Doc {
    #[base]
    drawable: Draw,
    #[base]
    savable: Save,
}

#[methods]
impl Doc {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { drawable: ctor!(Draw {}), savable: ctor!(Save {}) })
    }
    #[virt]
    fn edit(&self) -> i32 {
        3
    }
}

#[class]
struct Memo {
    #[base]
    doc: Doc,
    pages: i32,
}

#[methods]
impl Memo {
    #[overrides]
    fn draw(&self) -> i32 {
        self.pages + 1
    }
    #[overrides]
    fn save(&self, copies: i32) -> i32 {
        self.pages * copies
    }
    #[virt]
    fn send(&self) -> i32 {
        self.pages + 4
    }
}

#[class]
struct Draft {
    #[base]
    memo: Memo,
}

#[methods]
impl Draft {}

#[test]
fn calls_reach_overrides_through_the_first_and_a_later_base() {
    stack!(let memo = ctor!(Memo { doc: Doc::new(), pages: 100 }));
    stack!(let draft = ctor!(Draft { memo: ctor!(Memo { doc: Doc::new(), pages: 100 }) }));
    for doc in [calls_memo(), memo.upcast(), draft.upcast()] {
        assert!(ptr::eq(calls_as_save(doc), &*doc.savable));
        assert_eq!([doc.draw(), doc.savable.save(7), doc.edit()], [101, 700, 3]);
        assert_eq!([calls_draw(doc), calls_save(&doc.savable, 7), calls_edit(doc)], [101, 700, 3]);
    }
    assert_eq!([memo.save(7), draft.save(7), draft.send()], [700, 700, 104]);
}

#[class(unsafe(extern), struct, name = "calls::Gauge")]
struct Gauge {
    level: i32,
}

#[methods]
impl Gauge {
    #[virt]
    fn read(&self) -> i32 {
        self.level
    }
    #[virt]
    fn own_level(&self) -> i32 {
        self.level
    }
}

#[class(unsafe(extern), struct, name = "calls::Fuel")]
struct Fuel {
    #[base]
    gauge: Gauge,
}

#[methods]
impl Fuel {}

#[class(unsafe(extern), struct, name = "calls::Heat")]
struct Heat {
    #[base]
    gauge: Gauge,
}

#[methods]
impl Heat {}

#[class]
struct Panel {
    #[base]
    fuel: Fuel,
    #[base]
    heat: Heat,
}

#[methods]
impl Panel {
    #[overrides]
    fn read(&self) -> i32 {
        self.fuel.level * 10 + self.heat.level
    }
}

#[test]
fn one_override_serves_both_copies_of_a_repeated_base() {
    let fuel = ctor!(Fuel { gauge: ctor!(Gauge { level: 1 }) });
    let heat = ctor!(Heat { gauge: ctor!(Gauge { level: 2 }) });
    stack!(let panel = ctor!(Panel { fuel, heat }));
    for (fuel, heat) in [(calls_fuel(), calls_heat()), (&panel.fuel, &panel.heat)] {
        assert_eq!([fuel.read(), heat.read(), calls_read(fuel), calls_read(heat)], [12; 4]);
        assert_eq!([fuel.own_level(), heat.own_level()], [1, 2]);
        assert_eq!([calls_own_level(fuel), calls_own_level(heat)], [1, 2]);
    }
}

#[class(unsafe(extern), struct, name = "calls::Out")]
struct Out {}

#[methods]
impl Out {
    #[virt(pure, name = "put")]
    fn put_int(&self, value: i32);
    #[virt(pure)]
    fn flush(&self);
    #[virt(pure, name = "put")]
    fn put_float(&self, value: f32);
    #[virt(pure)]
    fn peek(&self);
    #[virt(pure, const, name = "peek")]
    fn peek_const(&self);
}

#[class]
struct Printer {
    #[base]
    out: Out,
}

#[methods]
impl Printer {
    #[overrides]
    fn put_int(&self, value: i32) {
        note(format!("int {value}"));
    }
    #[overrides]
    fn flush(&self) {
        note("flush");
    }
    #[overrides]
    fn put_float(&self, value: f32) {
        note(format!("float {value}"));
    }
    #[overrides]
    fn peek(&self) {
        note("peek");
    }
    #[overrides]
    fn peek_const(&self) {
        note("peek const");
    }
}

#[test]
fn overloads_declared_in_header_order_get_the_compilers_slots() {
    let expected = ["int 1", "flush", "float 2", "peek", "peek const"];
    stack!(let ours = ctor!(Printer { out: ctor!(Out {}) }));
    assert_eq!(events(|| calls_use_out(ours)), expected);

    let theirs = calls_printer();
    let from_rust = events(|| {
        theirs.put_int(1);
        theirs.flush();
        theirs.put_float(2.0);
        theirs.peek();
        theirs.peek_const();
    });
    assert_eq!(from_rust, expected);
}

#[class(unsafe(extern), struct, name = "calls::Dev")]
struct Dev {}

#[methods]
impl Dev {
    #[virt(pure)]
    fn probe(&self);
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    fn open(&self);
    #[virt(pure)]
    fn close(&self);
}

#[class]
struct Disk {
    #[base]
    dev: Dev,
}

#[methods]
impl Disk {
    #[overrides]
    fn drop(&self) {
        note("destroyed");
    }
    #[overrides]
    fn close(&self) {
        note("close");
    }
    #[overrides]
    fn open(&self) {
        note("open");
    }
    #[overrides]
    fn probe(&self) {
        note("probe");
    }
}

#[test]
fn the_destructor_takes_its_slots_where_it_is_declared() {
    let expected = ["probe", "open", "close", "destroyed"];
    let ours = Owned::into_raw(Owned::upcast(Owned::new(ctor!(Disk { dev: ctor!(Dev {}) }))));
    // SAFETY: we gave the object up.
    assert_eq!(events(|| unsafe { calls_use_and_delete(ours) }), expected);

    // SAFETY: C++ made it with `new` and keeps no pointer.
    let theirs = unsafe { Owned::from_raw(calls_new_tape()) };
    let from_rust = events(move || {
        theirs.probe();
        theirs.open();
        theirs.close();
    });
    assert_eq!(from_rust, expected);
}

#[class(unsafe(extern), struct, name = "calls::Node")]
struct Node {
    a: Cell<i32>,
}

#[methods]
impl Node {
    fn new(a: i32) -> impl Ctor<Self> {
        ctor!(Self { a: Cell::new(a) })
    }
    #[virt]
    fn reset(&self) {
        self.a.set(-1);
    }
}

#[class(struct, name = "calls::Leaf")]
struct Leaf {
    #[base]
    node: Node,
    b: i32,
}

#[methods]
impl Leaf {}

#[test]
fn writes_to_a_base_spare_the_field_in_its_tail_padding() {
    stack!(let leaf = ctor!(Leaf { node: Node::new(1), b: 2 }));
    stack!(let other = ctor!(Leaf { node: Node::new(3), b: 4 }));
    calls_assign(leaf, other);
    assert_eq!([leaf.a.get(), leaf.b, calls_leaf_b(leaf)], [3, 2, 2]);
    leaf.reset();
    assert_eq!([leaf.a.get(), leaf.b, calls_leaf_b(leaf)], [-1, 2, 2]);
}
