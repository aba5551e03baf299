//! The output of `cargo vtable inspect arena --format rust`, cut down to what the mod uses, with
//! the names, signatures and fields that a disassembler showed.

use crate::addresses::{address, number};
use std::{cell::Cell, ffi::c_char};
use vtable_rt::{find_table, prelude::*};

const WORD: usize = size_of::<usize>();

#[class(unsafe(extern), name = "arena::Actor")]
pub struct Actor {
    #[at(8 * WORD)]
    pub health: Cell<i32>,
}

#[methods]
impl Actor {
    #[virt(slot = 1)]
    pub fn name(&self) -> *const c_char;
    #[virt(slot = 14)]
    pub fn hit(&self, damage: i32) -> i32;
    #[virt(slot = 25)]
    fn drop(&self);
}

#[class(unsafe(extern), name = "arena::Saveable", slots = if cfg!(windows) { 3 } else { 4 })]
pub struct Saveable {}

#[methods]
impl Saveable {
    #[virt(slot = 1)]
    pub fn save(&self) -> i32;
    #[virt(slot = 2)]
    fn drop(&self);
}

#[class(
    unsafe(extern),
    name = "arena::Foe",
    size = if cfg!(windows) { 16 * WORD } else { 0x78 },
    slots = if cfg!(windows) { 27 } else { 29 },
    table = [resolve(find_table("arena::Foe", 0)), resolve(find_table("arena::Foe", 9 * WORD))],
)]
pub struct Foe {
    #[at(0)]
    #[base]
    pub actor: Actor,
    #[at(9 * WORD)]
    #[base]
    pub saveable: Saveable,
    #[cfg_attr(windows, at(11 * WORD))]
    #[cfg_attr(not(windows), at(0x54))]
    pub rage: Cell<i32>,
}

#[methods]
impl Foe {
    #[method(address = resolve(address("Foe::Foe")))]
    pub fn new(health: i32) -> impl Ctor<Self>;
    #[overrides]
    pub fn hit(&self, damage: i32) -> i32;
    // Only Itanium gives it a slot in the first table too.
    #[overrides(slot = 27)]
    pub fn save(&self) -> i32;
}

#[class(
    unsafe(extern),
    struct,
    name = "arena::Event",
    size = 2 * WORD,
    table = resolve(address("Event::table")),
)]
pub struct Event {
    pub id: i32,
}

#[methods]
impl Event {
    #[virt(slot = 0)]
    pub fn fire(&self);
}

#[class(unsafe(extern), name = "arena::World")]
pub struct World {}

#[methods]
impl World {
    /// The world deletes the actor.
    #[virt(slot = 0)]
    pub unsafe fn spawn(&self, actor: *mut Actor);
    #[virt(slot = 1)]
    pub fn post(&self, event: &Event);
    #[virt(slot = resolve(number("World::tick")))]
    pub fn tick(&self);
    #[method(address = resolve(address("World::announce")))]
    pub unsafe fn announce(&self, text: *const c_char);
}
