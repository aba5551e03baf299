//! Exceptions and panics destroy each object that was built, once.

use super::objects::{Anchor, Counter, Desk, sorted, values_join};
use crate::journal::note;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn values_catch(function: extern "C-unwind" fn());
}

#[test]
fn an_exception_from_the_callee_destroys_the_arguments() {
    extern "C-unwind" fn call() {
        stack!(let desk = Desk::new());
        stack!(let _joined = desk.join(Anchor::new(1), -2, Anchor::new(3)));
    }
    assert_eq!(sorted(|| values_catch(call)), ["caught -2", "~Anchor 1", "~Anchor 3"]);
}

#[test]
fn an_exception_from_an_argument_destroys_the_earlier_ones() {
    extern "C-unwind" fn call() {
        stack!(let desk = Desk::new());
        stack!(let _joined = desk.join(Anchor::new(1), 2, Anchor::new(-3)));
    }
    assert_eq!(sorted(|| values_catch(call)), ["caught -3", "~Anchor 1"]);
}

#[test]
fn an_exception_passes_through_an_override() {
    stack!(let counter = Counter::new());
    let expected = ["caught -2", "~Anchor 1", "~Anchor 3", "~Anchor 5", "~Anchor 7"];
    assert_eq!(sorted(|| values_join(&counter.desk, -2)), expected);
}

/// Panics when destroyed, if its name is "bomb".
#[class(custom_copy)]
struct Named {
    name: &'static str,
}

#[methods]
impl Named {
    fn new(name: &'static str) -> impl Ctor<Self> {
        ctor!(Self { name })
    }
    fn drop(&self) {
        note(self.name);
        if self.name == "bomb" {
            resume_unwind(Box::new(()));
        }
    }
}

#[class]
struct Fragile {}

#[methods]
impl Fragile {
    #[virt]
    fn pass(&self, first: ByValue<Named>, _second: ByValue<Named>) -> impl Ctor<Named> {
        if first.name == "refused" {
            resume_unwind(Box::new(()));
        }
        Named::new("result")
    }
}

fn after_panic(action: impl FnOnce()) -> Vec<String> {
    sorted(|| assert!(catch_unwind(AssertUnwindSafe(action)).is_err()))
}

#[test]
fn a_panic_destroys_the_arguments_and_a_finished_result() {
    stack!(let fragile = ctor!(Fragile {}));
    for (first, expected) in
        [("refused", &["refused", "second"][..]), ("bomb", &["bomb", "result", "second"])]
    {
        let arguments = || (Named::new(first), Named::new("second"));
        let ((a, b), (c, d)) = (arguments(), arguments());
        assert_eq!(after_panic(|| drop(Owned::new(fragile.pass(a, b)))), expected);
        assert_eq!(after_panic(|| drop(Owned::new(direct!(fragile.pass(c, d))))), expected);
    }
}
