//! The members of an exported class take and return objects by value.

use crate::journal::{events, note};
#[cfg(libcxx)]
use vtable_rt::libcxx::*;
#[cfg(not(any(libcxx, target_env = "msvc")))]
use vtable_rt::libstdcxx::*;
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn counter_pass_tickets();
    #[cfg(not(target_env = "msvc"))]
    safe fn counter_pass_standard_types();
}

#[class(export, struct, custom_copy, name = "counter::Ticket")]
pub struct Ticket {
    number: i32,
}

#[methods]
impl Ticket {
    pub fn new(number: i32) -> impl Ctor<Self> {
        ctor!(Self { number })
    }
    pub fn copy(other: &Self) -> impl Ctor<Self> {
        Self::new(other.number + 100)
    }
    fn drop(&self) {
        note(format!("~Ticket {}", self.number));
    }
}

#[class(export, struct, name = "counter::Lamp")]
pub struct Lamp {}

#[methods]
impl Lamp {
    #[virt(pure)]
    fn light(&self);
}

#[class(export, struct, name = "counter::Queue")]
pub struct Queue {}

#[methods]
impl Queue {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    fn next(&self, last: ByValue<Ticket>) -> impl Ctor<Ticket>;
}

#[class(export, struct, name = "counter::Desk")]
pub struct Desk {
    #[base]
    lamp: Lamp,
    #[base]
    queue: Queue,
    step: i32,
}

#[methods]
impl Desk {
    pub fn new(first: ByValue<Ticket>) -> impl Ctor<Self> {
        ctor!(Self { lamp: ctor!(Lamp {}), queue: ctor!(Queue {}), step: first.number })
    }
    #[overrides]
    fn light(&self) {}
    #[overrides]
    fn next(&self, last: ByValue<Ticket>) -> impl Ctor<Ticket> {
        Ticket::new(last.number + self.step)
    }
    pub fn spare(number: i32) -> impl Ctor<Ticket> {
        Ticket::new(number)
    }
    #[cfg(not(target_env = "msvc"))]
    #[method(const)]
    pub fn greet(
        &self,
        name: StringView<'_>,
        end: &CppString,
        log: &CppStringCell,
    ) -> impl Ctor<CppString> {
        log.append(name);
        CppString::new(format!("Hello {name}{end}"))
    }
    #[cfg(not(target_env = "msvc"))]
    pub fn stamp(owned: ByValue<UniquePtr<Ticket>>, shared: &SharedPtr<Ticket>) -> i32 {
        [owned.get(), shared.get()].into_iter().flatten().map(|ticket| ticket.number).product()
    }
}

#[test]
fn each_object_is_destroyed_once() {
    let mut noted = events(|| counter_pass_tickets());
    // The ABIs differ in when an argument dies.
    noted.sort();
    assert_eq!(noted, ["next 111", "~Ticket 1", "~Ticket 10", "~Ticket 101", "~Ticket 111"]);
}

#[cfg(not(target_env = "msvc"))]
#[test]
fn the_standard_types_need_no_signature() {
    let mut noted = events(|| counter_pass_standard_types());
    noted.sort();
    assert_eq!(noted[..3], ["Hello Ada, and welcome to this desk", "greeted Ada", "stamp 12"]);
    assert_eq!(noted[3..], ["~Ticket 10", "~Ticket 3", "~Ticket 4"]);
}
