//! What C++ sees of each kind of override.

use super::host::*;
use crate::journal::events;
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ffi::{CStr, CString, c_char},
};
use vtable_rt::{original, prelude::*, shadow};

#[test]
fn only_the_shadowed_object_changes_until_the_guard_drops() {
    let (foe, other) = (shadows_foe(), shadows_foe());
    let guard = attach(&*foe.actor, Halve);
    assert_eq!([shadows_hit(&foe, 10), foe.hit(10), shadows_hit(&other, 10)], [45, 40, 40]);
    drop(guard);
    assert_eq!((shadows_hit(&foe, 10), vptr(&*foe)), (30, vptr(&*other)));
}

#[derive(Default)]
struct Disguise {
    calls: Cell<u32>,
}

#[shadow(Foe)]
impl Disguise {
    fn count(&self) {
        self.calls.update(|calls| calls + 1);
    }
    #[overrides]
    fn pose(&self, foe: &Foe, scale: i32) -> Pose {
        self.count();
        let Pose(x, y, z) = original!(foe.pose(scale * 2));
        Pose(z, y, x)
    }
    #[overrides]
    fn id(&self, foe: &Foe) -> Id {
        self.count();
        Id(original!(foe.id()).0 + foe.health.get())
    }
    #[overrides]
    fn level(&self, foe: &Foe) -> &i32 {
        assert_eq!(*original!(foe.level()), 3);
        &foe.saved.version
    }
    #[overrides]
    fn trade(&self, foe: &Foe, old: ByValue<Token>, rate: f64) -> impl Ctor<Token> {
        original!(foe.trade(Token::new(old.number + 10), rate * 2.0))
    }
    #[overrides]
    fn save(&self, foe: &Foe, file: i32) -> i32 {
        original!(foe.save(file)) * 1000 + foe.health.get()
    }
}

#[test]
fn structs_and_references_are_returned_as_cpp_expects() {
    let foe = shadows_foe();
    let guard = attach(&*foe, Disguise::default());
    assert_eq!((shadows_pose(&foe), shadows_id(&foe), shadows_level(&foe)), (60402, 57, 100));
    assert_eq!(guard.calls.get(), 2);
}

#[test]
fn objects_by_value_stay_in_place_and_are_destroyed_once() {
    let foe = shadows_foe();
    let _guard = attach(&*foe, Disguise::default());
    let mut destroyed = events(|| assert_eq!(shadows_trade(&foe), 60));
    destroyed.sort();
    assert_eq!(destroyed, ["~Token 10", "~Token 20", "~Token 60"]);
}

#[test]
fn a_method_of_a_secondary_base_is_overridden_through_either_pointer() {
    let foe = shadows_foe();
    let _guard = attach(&*foe, Disguise::default());
    assert_eq!([shadows_save(&foe.saved), shadows_save_foe(&foe), foe.save(1)], [51050; 3]);
}

struct Offset;

#[shadow(Foe)]
impl Offset {
    #[overrides]
    fn save(&self, foe: &Foe, file: i32) -> i32 {
        file - foe.health.get()
    }
}

#[test]
fn an_override_without_state_finds_its_object_from_a_secondary_base() {
    let foe = shadows_foe();
    let _guard = attach(&*foe, Offset);
    assert_eq!([shadows_save(&foe.saved), shadows_save_foe(&foe)], [-49; 2]);
}

struct Wider;

#[shadow(Pipe)]
impl Wider {
    #[overrides]
    fn flow(&self, pipe: &Pipe) -> i32 {
        original!(pipe.flow()) * 10 + pipe.bore
    }
}

#[test]
fn a_virtual_base_is_followed_to_where_the_dynamic_class_put_it() {
    let pipe = shadows_tee();
    let guard = attach(pipe, Wider);
    assert_eq!([shadows_flow(&pipe.port), shadows_flow_pipe(pipe)], [55; 2]);
    drop(guard);
    assert_eq!([shadows_flow(&pipe.port), shadows_flow_pipe(pipe)], [5; 2]);
}

#[derive(Default)]
struct FakeStore {
    values: RefCell<HashMap<CString, i32>>,
    is_full: Cell<bool>,
}

#[shadow(Store)]
impl FakeStore {
    #[overrides]
    unsafe fn read(&self, _: &Store, key: *const c_char) -> i32 {
        // SAFETY: keys are C strings.
        self.values.borrow().get(unsafe { CStr::from_ptr(key) }).copied().unwrap_or(0)
    }
    #[overrides]
    unsafe fn write(&self, _: &Store, key: *const c_char, value: i32) -> bool {
        // SAFETY: keys are C strings.
        self.values.borrow_mut().insert(unsafe { CStr::from_ptr(key) }.into(), value);
        !self.is_full.get()
    }
}

#[test]
fn a_singleton_of_cpps_is_mocked_for_one_test() {
    // SAFETY: the key is a C string.
    let bump = || unsafe { shadows_bump(shadows_store(), c"runs".as_ptr()) };
    let mock = attach(shadows_store(), FakeStore::default());
    assert!(events(|| assert_eq!([bump(), bump()], [1, 2])).is_empty());
    assert_eq!(mock.values.borrow()[c"runs"], 2);
    mock.is_full.set(true);
    assert_eq!(bump(), -1);
    drop(mock);
    assert_eq!(events(|| assert_eq!(bump(), 5)), ["disk", "disk"]);
}
