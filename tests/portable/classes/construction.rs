//! The order of construction and destruction, also when a step fails.

use crate::log::{Noisy, log, take};
use std::{cell::Cell, num::ParseIntError, panic::catch_unwind, ptr};
use vtable_rt::prelude::*;

thread_local!(static FAILING_STEP: Cell<&'static str> = const { Cell::new("") });

fn step(name: &str) {
    log(name);
    if name == FAILING_STEP.get() {
        // Unwinds without the panic hook's message.
        std::panic::resume_unwind(Box::new(()));
    }
}

#[class]
struct First {
    field: Noisy,
}

#[methods]
impl First {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { field: Noisy::new("first") })
            .then(|this| step(&format!("First({})", this.level())))
    }
    #[virt(rust)]
    fn level(&self) -> &'static str {
        "First"
    }
    #[virt]
    fn drop(&self) {
        step(&format!("~First({})", self.level()));
    }
}

#[class]
struct Second {}

#[methods]
impl Second {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {}).then(|this| step(&format!("Second({})", this.level())))
    }
    #[virt(rust)]
    fn level(&self) -> &'static str {
        "Second"
    }
    #[virt]
    fn drop(&self) {
        step(&format!("~Second({})", self.level()));
    }
}

#[class]
struct Whole {
    #[base]
    first: First,
    #[base]
    second: Second,
    early: Noisy,
    member: Second,
    late: Noisy,
}

#[methods]
impl Whole {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {
            late: Noisy::new("late"),
            member: Second::new().then(|_| step("delegating")),
            second: Second::new(),
            early: Noisy::new("early"),
            first: First::new(),
        })
        .then(|this| step(&format!("Whole({})", this.second.level())))
    }
    #[overrides]
    fn level(&self) -> &'static str {
        "Whole"
    }
    #[overrides]
    fn drop(&self) {
        step(&format!("~Whole({})", self.second.level()));
    }
}

const UP: &str =
    "+first First(First) Second(Second) +early Second(Second) delegating +late Whole(Whole)";
const DOWN: &str =
    "~Whole(Whole) -late ~Second(Second) -early ~Second(Second) ~First(First) -first";

#[test]
fn bases_then_fields_then_body_whatever_the_order_of_the_entries() {
    let constructor = Whole::new();
    assert_eq!(take(), "");
    let whole = Owned::new(constructor);
    assert_eq!(take(), UP);
    drop(Owned::upcast::<Second>(whole));
    assert_eq!(take(), DOWN);
}

#[test]
fn a_stack_object_is_destroyed_at_the_end_of_its_block() {
    {
        stack!(let whole = Whole::new());
        log(whole.first.level());
    }
    assert_eq!(take(), format!("{UP} Whole {DOWN}"));
}

fn events_when_panicking_at(name: &'static str) -> String {
    FAILING_STEP.set(name);
    assert!(catch_unwind(|| drop(Owned::new(Whole::new()))).is_err());
    take()
}

#[test]
fn a_panic_in_a_constructor_destroys_exactly_what_was_built() {
    assert_eq!(events_when_panicking_at("First(First)"), "+first First(First) -first");
    assert_eq!(
        events_when_panicking_at("Second(Second)"),
        "+first First(First) Second(Second) ~First(First) -first"
    );
    let (built, undone) = (
        UP.strip_suffix(" +late Whole(Whole)").unwrap(),
        DOWN.strip_prefix("~Whole(Whole) -late ").unwrap(),
    );
    assert_eq!(events_when_panicking_at("delegating"), format!("{built} {undone}"));
    assert_eq!(events_when_panicking_at("Whole(Whole)"), format!("{UP} -late {undone}"));
}

#[test]
fn a_panic_in_a_destructor_still_destroys_the_rest() {
    for name in ["~Whole(Whole)", "~First(First)"] {
        assert_eq!(events_when_panicking_at(name), format!("{UP} {DOWN}"));
    }
}

#[derive(Debug, PartialEq)]
enum Error {
    Parse,
    Zero,
}

impl From<ParseIntError> for Error {
    fn from(_: ParseIntError) -> Self {
        Self::Parse
    }
}

#[class]
struct Parsed {
    number: u32,
}

#[methods]
impl Parsed {
    fn new(text: &str) -> impl Ctor<Self, ParseIntError> {
        ctor!(Self { number: text.parse()? })
    }
    fn drop(&self) {
        log("~Parsed");
    }
}

#[class]
struct Checked {
    #[base]
    second: Second,
    #[base]
    parsed: Parsed,
}

#[methods]
impl Checked {
    fn new(text: &str) -> impl Ctor<Self, Error> {
        ctor!(Self { second: Second::new(), parsed: Parsed::new(text) })
            .try_then(|this| if this.parsed.number == 0 { Err(Error::Zero) } else { Ok(()) })
    }
}

#[test]
fn an_error_converts_and_destroys_what_was_built() {
    assert_eq!(Owned::try_new(Checked::new("x")).err(), Some(Error::Parse));
    assert_eq!(take(), "Second(Second) ~Second(Second)");
    {
        try_stack!(let zero = Checked::new("0"));
        assert_eq!(zero.err(), Some(Error::Zero));
    }
    assert_eq!(take(), "Second(Second) ~Parsed ~Second(Second)");
    assert_eq!(Owned::try_new(Checked::new("7")).unwrap().parsed.number, 7);
}

#[class]
struct Anchor {
    me: Cell<*const Self>,
}

#[methods]
impl Anchor {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { me: Cell::new(ptr::null()) }).then(|this| this.me.set(this))
    }
}

#[class]
struct Ship {
    #[base]
    hull: Anchor,
    spare: Anchor,
}

#[methods]
impl Ship {}

#[test]
fn objects_are_built_where_they_stay() {
    let ship = || ctor!(Ship { hull: Anchor::new(), spare: Anchor::new() });
    let on_heap = Owned::new(ship());
    stack!(let on_stack = ship());
    for anchor in [&*on_heap.hull, &on_heap.spare, &*on_stack.hull, &on_stack.spare] {
        assert!(ptr::eq(anchor.me.get(), anchor));
    }
}

#[class]
struct Node {
    next: Option<Owned<Node>>,
    label: Box<dyn Fn(u8, u8) -> u8>,
    items: Vec<u8>,
    bytes: &'static [u8],
}

#[methods]
impl Node {}

impl Node {
    fn before(next: Option<Owned<Self>>) -> impl Ctor<Self> {
        ctor!(Self {
            next,
            label: Box::new(|a, b| a + b),
            items: (1..3).collect(),
            bytes: &[1, 2, 3]
        })
    }
}

#[test]
fn entries_infer_and_coerce_as_in_a_struct_literal() {
    let list = Owned::new(Node::before(Some(Owned::new(Node::before(None)))));
    let last = list.next.as_ref().unwrap();
    assert_eq!(((last.label)(2, 3), &*last.items, last.bytes), (5, &[1, 2][..], &[1, 2, 3][..]));
}
