//! Shadows of methods that are known only by their slots.

use super::host::{self, attach, shadows_boss, shadows_delete, shadows_id, shadows_last_taunt};
use crate::journal::events;
use std::{ffi::c_char, ptr};
use vtable_rt::{Shadow, ShadowError, original, prelude::*, shadow};

/// How many slots the destructor of `Actor` takes.
const DESTRUCTOR: usize = if cfg!(target_env = "msvc") { 1 } else { 2 };

#[class(unsafe(extern), name = "shadows::Actor")]
struct Sketch {}

#[methods]
impl Sketch {
    #[virt(slot = 0)]
    fn drop(&self);
    #[virt(slot = DESTRUCTOR + 2)]
    fn id(&self) -> host::Id;
    #[virt(slot = resolve(DESTRUCTOR + 4))]
    fn level(&self) -> &i32;
    #[virt(slot = resolve(None::<usize>))]
    fn lost(&self);
    #[virt(slot = resolve(100_000))]
    fn beyond(&self);
}

fn sketch(actor: &host::Actor) -> &Sketch {
    // SAFETY: both declare one class, and no test calls the slots that it lacks.
    unsafe { &*ptr::from_ref(actor).cast() }
}

struct Promoted(i32);

#[shadow(Sketch)]
impl Promoted {
    #[overrides]
    fn id(&self, actor: &Sketch) -> host::Id {
        host::Id(original!(actor.id()).0 + self.0)
    }
    #[overrides]
    fn level<'a>(&self, actor: &'a Sketch) -> &'a i32 {
        if *original!(actor.level()) == 3 { &4 } else { &0 }
    }
}

#[test]
fn fixed_and_resolved_slots_are_overridden_and_the_gaps_kept() {
    let boss = shadows_boss();
    let guard = attach(sketch(&boss), Promoted(10));
    assert_eq!((shadows_id(&boss), host::shadows_level(&boss), boss.hit(5)), (17, 4, 45));
    // SAFETY: it is a `Boss`.
    assert_eq!(unsafe { shadows_last_taunt(&boss) }, 215);
    assert_eq!(events(|| shadows_delete(Owned::upcast(boss))), ["~Boss", "~Actor"]);
    assert!(!Shadow::is_attached(&guard));
}

struct Lost;

#[shadow(Sketch)]
impl Lost {
    #[overrides]
    fn lost(&self, _: &Sketch) {}
}

struct Beyond;

#[shadow(Sketch)]
impl Beyond {
    #[overrides]
    fn beyond(&self, _: &Sketch) {}
}

#[test]
fn a_slot_that_is_unresolved_or_past_the_table_is_an_error() {
    let boss = shadows_boss();
    // SAFETY: it fails.
    let lost = unsafe { Shadow::attach(sketch(&boss), Lost) }.err().unwrap();
    assert_eq!(lost.to_string(), "cannot resolve the slot of `shadows::Actor::lost`");
    // SAFETY: it fails.
    let beyond = unsafe { Shadow::attach(sketch(&boss), Beyond) }.err().unwrap();
    assert!(matches!(beyond, ShadowError::NoSlot { method: "beyond", slot: 100_000, .. }));
}

#[class(
    unsafe(extern),
    struct,
    name = "shadows::Store",
    size = size_of::<usize>(),
    slots = 2,
    table = resolve(vtable_rt::find_table("shadows::Store", 0)),
)]
struct Outline {}

#[methods]
impl Outline {
    #[virt(slot = 0)]
    unsafe fn read(&self, key: *const c_char) -> i32;
}

#[class]
struct Cache {
    #[base]
    outline: Outline,
}

#[methods]
impl Cache {
    #[virt]
    fn capacity(&self) -> i32 {
        64
    }
}

struct Doubled;

#[shadow(Outline)]
impl Doubled {
    #[overrides]
    unsafe fn read(&self, store: &Outline, key: *const c_char) -> i32 {
        // SAFETY: the caller's promise.
        2 * unsafe { original!(store.read(key)) }
    }
}

#[test]
fn a_subclass_whose_table_was_built_at_run_time_is_shadowed() {
    stack!(let cache = ctor!(Cache { outline: ctor!(Outline {}) }));
    let _guard = attach(&*cache.outline, Doubled);
    // SAFETY: both declare one class.
    let store = unsafe { &*ptr::from_ref(cache).cast() };
    // SAFETY: the key is a C string.
    assert_eq!((unsafe { host::shadows_bump(store, c"abc".as_ptr()) }, cache.capacity()), (7, 64));
}
