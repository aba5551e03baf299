//! A C++ exception passes through Rust frames and runs their destructors.

use crate::journal::{NoteOnDrop, events, note};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn exceptions_call_first(object: &First);
    safe fn exceptions_call_second(object: &Second);
    safe fn exceptions_call(function: extern "C-unwind" fn());
}

#[class(unsafe(extern), struct, name = "exceptions::First")]
struct First {}

#[methods]
impl First {
    #[virt(pure)]
    fn first(&self);
}

#[class(unsafe(extern), struct, name = "exceptions::Second")]
struct Second {}

#[methods]
impl Second {
    #[virt(pure)]
    fn second(&self);
}

#[class(unsafe(extern), struct, name = "exceptions::Fussy")]
struct Fussy {}

#[methods]
impl Fussy {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    fn refuse(&self, code: i32);
}

#[class(unsafe(extern), struct, name = "exceptions::Doomed")]
struct Doomed {}

#[methods]
impl Doomed {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

#[class]
struct Relay {
    #[base]
    one: First,
    #[base]
    two: Second,
}

#[methods]
impl Relay {
    #[overrides]
    fn first(&self) {
        let _local = NoteOnDrop("local");
        Owned::new(Fussy::new()).refuse(1);
        note("not reached");
    }
    #[overrides]
    fn second(&self) {
        let _outer = NoteOnDrop("outer");
        self.first();
    }
}

#[test]
fn an_exception_leaves_an_override_and_runs_its_drops() {
    stack!(let relay = ctor!(Relay { one: ctor!(First {}), two: ctor!(Second {}) }));
    assert_eq!(events(|| exceptions_call_first(relay)), ["~Fussy", "local", "caught 1"]);
    let through_a_thunk = events(|| exceptions_call_second(&relay.two));
    assert_eq!(through_a_thunk, ["~Fussy", "local", "outer", "caught 1"]);
}

#[class]
struct Unfinished {
    #[base]
    fussy: Fussy,
    label: NoteOnDrop,
    doomed: Doomed,
}

#[methods]
impl Unfinished {
    #[overrides]
    fn drop(&self) {
        note("~Unfinished");
    }
}

#[test]
fn an_exception_from_a_cpp_constructor_destroys_what_was_built() {
    extern "C-unwind" fn build() {
        Owned::new(ctor!(Unfinished {
            fussy: Fussy::new(),
            label: NoteOnDrop("label"),
            doomed: Doomed::new()
        }));
    }
    assert_eq!(events(|| exceptions_call(build)), ["label", "~Fussy", "caught 9"]);
}
