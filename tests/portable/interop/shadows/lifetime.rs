//! Objects that die before their guards, and guards that drop during calls.

use super::host::*;
use crate::journal::{NoteOnDrop, events, note};
use std::{
    cell::Cell,
    ptr,
    sync::{
        Arc, Barrier,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};
use vtable_rt::{Shadow, original, prelude::*, shadow};

struct Witness(NoteOnDrop);

#[shadow(Foe)]
impl Witness {
    #[overrides]
    unsafe fn release(&self, foe: *mut Foe) -> i32 {
        // SAFETY: the caller gives the object up.
        let count = unsafe { original!(Foe::release(foe)) };
        note(format!("released by {}", self.0.0));
        count
    }
}

#[test]
fn a_guard_outlives_an_object_that_is_deleted_through_any_base() {
    let deletions: [fn(Owned<Foe>); 4] = [
        |foe| shadows_delete(Owned::upcast(foe)),
        |foe| shadows_delete_saved(Owned::upcast(foe)),
        |foe| shadows_destroy(Owned::upcast(foe)),
        drop,
    ];
    for delete in deletions {
        let boss = shadows_boss();
        let (guard, other) =
            (attach(&*boss, Witness(NoteOnDrop("state"))), attach(&*boss.actor, Halve));
        assert!(Shadow::is_attached(&guard));
        assert_eq!(events(|| delete(boss)), ["~Boss", "~Actor"]);
        assert!(!Shadow::is_attached(&guard) && !Shadow::is_attached(&other));
        assert_eq!(events(|| drop(guard)), ["state"]);
    }
}

struct Bystander;

#[shadow(Saved)]
impl Bystander {}

#[test]
fn a_deletion_that_one_shadow_sees_removes_those_of_other_bases() {
    let foe = shadows_foe();
    let (seeing, other) = (attach(&*foe.saved, Bystander), attach(&*foe.actor, Halve));
    shadows_delete_saved(Owned::upcast(foe));
    assert!(!Shadow::is_attached(&seeing) && !Shadow::is_attached(&other));
}

#[test]
fn a_kept_state_goes_just_before_its_object() {
    let foe = shadows_foe();
    assert!(events(|| Shadow::keep(attach(&*foe, Witness(NoteOnDrop("state"))))).is_empty());
    assert_eq!(events(|| shadows_delete(Owned::upcast(foe))), ["state", "~Actor"]);
}

#[test]
fn an_override_keeps_its_state_while_the_original_deletes_the_object() {
    let foe = shadows_foe();
    Shadow::keep(attach(&*foe, Witness(NoteOnDrop("state"))));
    let seen = events(|| assert_eq!(shadows_release(Owned::upcast(foe)), 0));
    assert_eq!(seen, ["~Actor", "released by state", "state"]);
}

struct Once(NoteOnDrop);

thread_local!(static ONCE: Cell<Option<Shadow<Once>>> = const { Cell::new(None) });

#[shadow(Actor)]
impl Once {
    #[overrides]
    fn hit(&self, actor: &Actor, damage: i32) -> i32 {
        drop(ONCE.take());
        note(format!("removed {}", self.0.0));
        original!(actor.hit(damage + 1))
    }
}

#[test]
fn an_override_may_drop_its_own_guard() {
    for is_covered in [false, true] {
        let foe = shadows_foe();
        ONCE.set(Some(attach(&*foe.actor, Once(NoteOnDrop("once")))));
        let _above = is_covered.then(|| attach(&*foe.actor, Halve));
        let damage = if is_covered { 20 } else { 10 };
        let seen = events(|| assert_eq!(shadows_hit(&foe, damage), 39));
        assert_eq!(seen, ["removed once", "once"]);
        assert_eq!(shadows_hit(&foe, damage), 29);
    }
}

#[test]
fn an_exception_from_the_original_passes_through_and_releases_the_state() {
    let foe = shadows_foe();
    ONCE.set(Some(attach(&*foe.actor, Once(NoteOnDrop("once")))));
    assert_eq!(events(|| assert_eq!(shadows_try_hit(&foe, -5), -4)), ["removed once", "once"]);
}

struct Late(i32);

#[shadow(Actor)]
impl Late {
    #[overrides]
    fn pose(&self, _: &Actor, _: i32) -> Pose {
        Pose(0, 0, 0)
    }
    #[overrides]
    fn trade(&self, _: &Actor, _: ByValue<Token>, _: f64) -> impl Ctor<Token> {
        Token::new(self.0)
    }
}

#[test]
fn a_call_that_arrives_after_removal_is_passed_on() {
    let foe = shadows_foe();
    let (guard, _other) = (attach(&*foe.actor, Late(0)), attach(&*foe.actor, Halve));
    assert_eq!((shadows_pose(&foe), shadows_trade(&foe)), (0, 0));
    let stale = vptr(&*foe);
    drop(guard);
    let place = Owned::as_ptr(&foe).cast::<*const ()>();
    // SAFETY: callers now act as a thread that read the vptr just before the guard dropped.
    let current = unsafe { place.replace(stale) };
    let seen = events(|| assert_eq!((shadows_pose(&foe), shadows_trade(&foe)), (10203, 15)));
    // SAFETY: this is what the vptr held.
    unsafe { *place = current };
    let is_copied = cfg!(all(target_env = "msvc", target_arch = "x86"));
    assert_eq!(seen.len(), 2);
    assert!(seen.iter().any(|it| it == if is_copied { "moved Token 10" } else { "~Token 10" }));
}

struct Shared<'a>(&'a Actor);

// SAFETY: the tests call only `id` through it, which changes nothing.
unsafe impl Sync for Shared<'_> {}

impl Shared<'_> {
    fn id(&self) -> i32 {
        shadows_id(self.0)
    }
}

struct Gate(Arc<Barrier>);

#[shadow(Actor)]
impl Gate {
    #[overrides]
    fn id(&self, actor: &Actor) -> Id {
        self.0.wait();
        self.0.wait();
        Id(original!(actor.id()).0 + 1)
    }
}

#[test]
fn a_call_on_another_thread_finishes_with_its_state() {
    let (foe, barrier) = (shadows_foe(), Arc::new(Barrier::new(2)));
    let (guard, shared) = (attach(&*foe.actor, Gate(barrier.clone())), Shared(&foe));
    thread::scope(|scope| {
        let call = scope.spawn(|| shared.id());
        barrier.wait();
        drop(guard);
        let during = (shared.id(), Arc::strong_count(&barrier));
        barrier.wait();
        assert_eq!((during, call.join().unwrap()), ((7, 2), 8));
    });
    assert_eq!(Arc::strong_count(&barrier), 1);
}

struct Add<const N: usize>(Box<i32>);

#[shadow(Actor)]
impl<const N: usize> Add<N> {
    #[overrides]
    fn id(&self, actor: &Actor) -> Id {
        thread::yield_now();
        Id(original!(actor.id()).0 + *self.0)
    }
}

#[test]
fn shadows_come_and_go_while_other_threads_call() {
    let (foe, is_done, start) = (shadows_foe(), AtomicBool::new(false), Barrier::new(3));
    let (shared, before) = (Shared(&foe), vptr(&*foe));
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                start.wait();
                while !is_done.load(SeqCst) {
                    let id = shared.id();
                    assert!([7, 17, 107, 117].contains(&id), "{id}");
                    thread::yield_now();
                }
            });
        }
        start.wait();
        for _ in 0..50 {
            let lower = attach(&*foe.actor, Add::<0>(Box::new(10)));
            let upper = attach(&*foe.actor, Add::<1>(Box::new(100)));
            thread::yield_now();
            drop((lower, upper));
        }
        is_done.store(true, SeqCst);
    });
    assert!(ptr::eq(vptr(&*foe), before));
}
