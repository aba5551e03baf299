//! A panic at every step of a diamond's life, and of a call with objects by value.

use std::{
    cell::{Cell, RefCell},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};
use vtable_rt::prelude::*;

thread_local! {
    static STEPS_LEFT: Cell<Option<u32>> = const { Cell::new(None) };
    static ALIVE: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    static FAULTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn step() {
    let left = STEPS_LEFT.get();
    STEPS_LEFT.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) {
        resume_unwind(Box::new(()));
    }
}

/// An assertion would pass for the planned panic.
fn check(holds: bool, fault: impl Into<String>) {
    if !holds {
        FAULTS.with_borrow_mut(|faults| faults.push(fault.into()));
    }
}

/// Must be dropped once. Parts of the same object must go last first.
#[expect(clippy::redundant_allocation, reason = "a sanitizer then sees a second drop")]
struct Part(Box<&'static str>);

impl Part {
    fn new(name: &'static str) -> Self {
        step();
        ALIVE.with_borrow_mut(|alive| alive.push(name));
        Self(Box::new(name))
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        let name = *self.0;
        ALIVE.with_borrow_mut(|alive| {
            let at = alive.iter().rposition(|&it| it == name);
            check(at.is_some(), format!("{name} was dropped twice"));
            let later = at.map_or(&[][..], |at| &alive[at + 1..]);
            let is_in_order = name == "token" || later.iter().all(|&it| it == "token");
            check(is_in_order, format!("{name} was dropped before {later:?}"));
            at.map(|at| alive.remove(at));
        });
        step();
    }
}

/// Runs `scenario` with a panic at each step in turn, and returns how many it has.
fn with_a_panic_at_each_step(scenario: impl Fn()) -> u32 {
    let survives = |&steps: &u32| {
        STEPS_LEFT.set(Some(steps));
        let outcome = catch_unwind(AssertUnwindSafe(&scenario));
        assert_eq!(outcome.is_ok(), STEPS_LEFT.take().is_some(), "step {steps}");
        assert_eq!((ALIVE.take(), FAULTS.take()), (vec![], vec![]), "step {steps}");
        outcome.is_ok()
    };
    (0..).find(survives).unwrap()
}

#[class]
struct Top {
    part: Part,
}

#[methods]
impl Top {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { part: Part::new("top") }).then(|this| this.body_of("Top"))
    }
    fn body_of(&self, class: &str) {
        check(self.level() == class, format!("{class} saw the level {}", self.level()));
        let is_whole = self.dynamic_cast::<Bottom>().is_some();
        check(is_whole == (class == "Bottom"), format!("the cast in {class}"));
        step();
    }
    #[virt(rust)]
    fn level(&self) -> &'static str {
        "Top"
    }
    #[virt]
    fn drop(&self) {
        self.body_of("Top");
    }
}

macro_rules! side {
    ($class:ident) => {
        #[class]
        struct $class {
            #[base(virtual)]
            top: Top,
            part: Part,
        }

        #[methods]
        impl $class {
            fn new() -> impl Ctor<Self> {
                ctor!(Self { top: Top::new(), part: Part::new(stringify!($class)) })
                    .then(|this| this.body_of(stringify!($class)))
            }
            #[overrides]
            fn level(&self) -> &'static str {
                stringify!($class)
            }
            #[overrides]
            fn drop(&self) {
                self.body_of(stringify!($class));
            }
        }
    };
}

side!(Left);
side!(Right);

#[class]
struct Bottom {
    #[base]
    left: Left,
    #[base]
    right: Right,
    member: Left,
    part: Part,
}

#[methods]
impl Bottom {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {
            virtual Top: Top::new(),
            left: Left::new(),
            right: Right::new(),
            member: Left::new(),
            part: Part::new("bottom"),
        })
        .then(|this| this.body_of("Bottom"))
    }
    #[overrides]
    fn level(&self) -> &'static str {
        "Bottom"
    }
    #[overrides]
    fn drop(&self) {
        self.body_of("Bottom");
    }
}

#[test]
fn a_diamond_destroys_what_is_alive_once_and_in_reverse() {
    // Six objects and bases, each with a part and a body on the way up and on the way down.
    let on_heap = || drop(Owned::upcast::<Top>(Owned::new(Bottom::new())));
    assert_eq!(with_a_panic_at_each_step(on_heap), 24);
    let delegating = || {
        stack!(let _bottom = Bottom::new().then(|_| step()));
    };
    assert_eq!(with_a_panic_at_each_step(delegating), 25);
}

#[class(custom_copy)]
struct Token {
    part: Part,
}

#[methods]
impl Token {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { part: Part::new("token") }).then(|_| step())
    }
    fn drop(&self) {
        step();
    }
}

#[class]
struct Desk {}

#[methods]
impl Desk {
    #[virt]
    fn merge(&self, _first: ByValue<Token>, _second: ByValue<Token>) -> impl Ctor<Token> {
        step();
        Token::new()
    }
}

#[test]
fn a_call_destroys_its_arguments_and_its_result_once() {
    stack!(let desk = ctor!(Desk {}));
    // Five tokens of four steps each, and two calls.
    let nested = || {
        let inner = direct!(desk.merge(Token::new(), Token::new()));
        drop(Owned::new(desk.merge(Token::new(), inner)));
    };
    assert_eq!(with_a_panic_at_each_step(nested), 22);
}
