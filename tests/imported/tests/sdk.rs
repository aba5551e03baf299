//! Calls and subclasses every kind of member of `cpp/sdk.h`.

include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

use sdk::*;
use std::{cell::Cell, ptr, sync::Mutex};
use vtable_imported as _;
use vtable_rt::prelude::*;

/// Held by the tests that make `Token`s, which count themselves.
static TOKENS: Mutex<()> = Mutex::new(());

fn tokens_alive() -> i32 {
    // SAFETY: the caller holds `TOKENS`.
    unsafe { *Token::alive() }
}

#[test]
fn plain_structs_have_their_methods_and_operators() {
    let mut point = Point { x: 1.0, y: 2.0 };
    point.scale(3.0);
    assert_eq!(point.dot(&point.operator_neg()), -45.0);
    assert_eq!(point.operator_sub(Point { x: 1.0, y: 1.0 }).y, 5.0);
    let high = Point3 { point, z: 4.0 };
    assert_eq!((Probe::height(high), high.y), (7.0, 6.0));
    // SAFETY: the text has three characters, and is static.
    let span = unsafe { Span::new(c"abc".as_ptr(), 3) };
    assert_eq!((span.size(), span.operator_index(0), Probe::span(span)), (3, b'a' as _, 99));
    assert_eq!(Probe::settings(&Settings::new()), 2.5);
}

#[test]
fn bit_fields_unions_and_packed_structs_cross_by_value() {
    let mut flags = Probe::some_flags();
    assert_eq!(
        (flags.ready(), flags.offset(), flags.color(), flags.last()),
        (1, -700, Color::green, true)
    );
    flags.set_offset(-2);
    flags.set_last(false);
    assert_eq!(Probe::flags(flags), i32::from(b'f') + 10 - 200 + 5000);
    assert_eq!(Probe::wire(Wire { kind: 1, length: 70_000 }), 70_001);
    assert_eq!(Probe::number(Number { real: 1.5 }), 1.5);
    assert_eq!(
        Probe::tagged(&Tagged { kind: 1, anonymous: tagged::Anonymous { large: 0.25 } }),
        0.25
    );
}

#[test]
fn an_enum_holds_a_value_that_it_does_not_list() {
    assert_eq!((Probe::odd_color(), Level::low), (Color(7), Level(-1)));
}

/// Puts a `Frame`, and so its vptr, at an odd address.
#[class]
struct Envelope {
    tag: u8,
    frame: Longer,
}

#[methods]
impl Envelope {}

#[class]
struct Longer {
    #[base]
    frame: Frame,
}

#[methods]
impl Longer {
    #[overrides]
    fn sum(&self) -> i32 {
        direct!(self.frame.sum()) + 1
    }
}

#[test]
fn a_packed_class_works_at_any_address() {
    let envelope =
        Owned::new(ctor!(Envelope { tag: 0, frame: ctor!(Longer { frame: Frame::new() }) }));
    let frame: &Frame = &envelope.frame;
    assert_eq!((ptr::from_ref(frame).addr() % 2, envelope.tag), (1, 0));
    assert_eq!(frame.length.get(), 0x0102_0304);
    frame.length.set(40);
    assert_eq!(frame.sum(), 42);
    assert!(frame.dynamic_cast::<Longer>().is_some());
}

#[class]
struct Blob {
    #[base]
    shape: Shape,
}

#[methods]
impl Blob {
    #[overrides]
    fn area(&self) -> f64 {
        f64::from(self.shared.get() + self.twice_id())
    }
    #[overrides]
    fn put_int(&self, value: i32) -> i32 {
        direct!(self.shape.put_int(value)) + 100
    }
    #[overrides]
    fn secret(&self) -> i32 {
        20_000
    }
}

#[class]
struct Echo {
    #[base]
    listener: Listener,
    last: Cell<i32>,
}

#[methods]
impl Echo {
    #[overrides]
    fn notify(&self, code: i32) -> i32 {
        self.last.replace(code)
    }
}

#[test]
fn a_subclass_overrides_and_inherits_every_kind_of_slot() {
    let _tokens = TOKENS.lock();
    let blob = Owned::new(ctor!(Blob { shape: Shape::new_id(2) }));
    // The area, `doubled`, `put(float)`, `precise`, a token and `reveal`.
    assert_eq!(Probe::exercise(&blob), 15 + 222 + 3 + 101 + 1000 + 20_004);
    assert_eq!(tokens_alive(), 1);
    // SAFETY: C++ gets the only pointer.
    unsafe { Probe::dispose(Owned::into_raw(Owned::upcast(blob))) };
    assert_eq!(tokens_alive(), 0);
}

#[test]
fn a_cpp_object_answers_through_every_kind_of_member() {
    extern "C-unwind" fn triple(value: i32) -> i32 {
        3 * value
    }
    let _tokens = TOKENS.lock();
    // SAFETY: a new object that nothing else owns.
    let shape = unsafe { Owned::from_raw(Probe::square(3.0)) };
    assert_eq!((shape.area(), shape.put_int(1), shape.put_float(4.0)), (9.0, 1001, 8));
    // SAFETY: a C string.
    assert_eq!(unsafe { shape.put_char_ptr(c"A".as_ptr()) }, 65);
    assert_eq!((shape.operator_call(4), shape.type_(), shape.operator_bool()), (-4, 77, true));
    assert_eq!((shape.side_mut(), shape.side(), shape.later(), shape.reveal()), (1, 2, 109, 44));
    assert_eq!(shape.center(Point { x: 1.0, y: 0.5 }).y, 1.5);
    assert_eq!((shape.visible(), shape.depth(), Shape::corners, Token::limit), (1, -3, 4, 9));
    shape.set_depth(-16);
    let style = shape::Style { color: Color::green, kind: shape::Kind::closed };
    assert_eq!(shape.style(&style, Level::high), 500 + 10 + 1 - 16);

    let mut total = 1;
    // SAFETY: the function takes any number.
    unsafe { shape.apply(Some(triple), &mut total) };
    // SAFETY: two `int`s follow.
    assert_eq!(unsafe { Shape::sum(2, (total, 2)) }, 30);
    stack!(let echo = ctor!(Echo { listener: Listener::new(), last: Cell::new(5) }));
    assert_eq!((shape.tell(echo, 6), echo.last.get()), (5, 6));
    assert_eq!(shape.redeem(Token::make(7)), 8);

    let square = shape.dynamic_cast::<Square>().unwrap();
    // SAFETY: it returns `this`.
    assert!(ptr::eq(unsafe { square.self_() }, square));
    assert_eq!((square.put(1), square.length(), square.side_length.get()), (2, 110, 3.0));
    drop(shape);
    assert_eq!(tokens_alive(), 0);
}

#[class]
struct Reordered {
    #[base]
    order: Order,
}

#[methods]
impl Reordered {
    #[overrides]
    fn second(&self) -> i32 {
        7
    }
}

#[test]
fn a_private_overload_counts_in_the_order_of_slots() {
    stack!(let order = ctor!(Reordered { order: Order::new() }));
    assert_eq!(Probe::order(order), 17);
}

#[class]
struct Biased {
    #[base]
    meter: Meter,
}

#[methods]
impl Biased {
    #[overrides]
    fn set_int(&self, next: i32) {
        self.set_int_int(next, 1);
    }
}

#[test]
fn template_instances_are_bases() {
    stack!(let meter = ctor!(Biased { meter: Meter::new() }));
    meter.upcast::<Store_int>().set_int(4);
    assert_eq!((meter.value.get(), meter.read(), meter.twice()), (5, 16, 30));
}

#[class]
struct Ranked {
    #[base]
    both: Both,
}

#[methods]
impl Ranked {
    #[overrides]
    fn rank(&self) -> i32 {
        direct!(self.both.left.rank()) + self.both.right.weight()
    }
}

#[test]
fn virtual_bases_are_shared() {
    stack!(let both = Both::new());
    assert_eq!((Probe::rank(both.upcast()), both.right.weight(), both.both.get()), (30, 40, 40));
    let ranked = Owned::new(ctor!(Ranked { virtual Core: Core::new(), both: Both::new() }));
    assert_eq!(Probe::rank(ranked.upcast()), 70);
}

#[test]
fn fields_follow_bases_and_alignas_as_in_cpp() {
    stack!(let on_pod = OnPod::new());
    on_pod.b.set(20);
    stack!(let on_other = OnNotPod::new());
    assert_eq!((on_pod.total(), on_other.total()), (23, 6));
    stack!(let wide = Wide::new());
    assert_eq!(wide.second.as_ptr().addr() % 16, 0);
}

#[test]
fn a_class_allocates_with_its_own_operators() {
    // SAFETY: no other test makes a `Pooled`.
    let blocks = || unsafe { *Pooled::blocks() };
    let pooled = Owned::into_raw(Owned::new(Pooled::new()));
    assert_eq!(blocks(), 1);
    // SAFETY: this is the only pointer.
    unsafe { Pooled::release(pooled) };
    assert_eq!(blocks(), 0);
}

#[test]
fn names_that_rust_uses_are_kept_apart() {
    extern "C-unwind" fn negate(value: i32) -> i32 {
        -value
    }
    stack!(let cell = match_::Cell::new());
    // SAFETY: the function takes any number.
    assert_eq!(unsafe { cell.drop_(match_::Option { some: 2 }, Some(negate)) }, -3);
}
