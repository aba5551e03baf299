//! Constant numbers, and tables that the linker finds.

use super::{DESTRUCTOR, IS_MICROSOFT, WORD};
use crate::journal::{NoteOnDrop, events};
use std::{cell::Cell, ptr};
use vtable_rt::{prelude::*, resolve};

unsafe extern "C" {
    safe fn partial_new_foe() -> *mut Actor;
    safe fn partial_new_pet() -> *mut Actor;
    fn partial_delete_saveable(object: *mut Saveable);
    safe fn partial_fillers(actor: &Actor) -> i32;
    safe fn partial_last(actor: &Actor) -> i32;
    safe fn partial_flee(actor: &Actor) -> i32;
    safe fn partial_save(actor: &Actor) -> i32;
    safe fn partial_save_as_foe(foe: &Foe) -> i32;
    safe fn partial_as_foe(object: &Saveable) -> *const Foe;
    safe fn partial_as_pet(actor: &Actor) -> *const Pet;
    safe fn partial_corners(shape: &Shape) -> i32;
}

const ACTOR_SIZE: usize = WORD + 0x38;
const ACTOR_SLOTS: usize = DESTRUCTOR + 23;
const TAUNT: usize = ACTOR_SLOTS + !IS_MICROSOFT as usize;

#[class(unsafe(extern), struct, name = "partial::Actor", size = ACTOR_SIZE, slots = ACTOR_SLOTS)]
struct Actor {
    #[at(WORD + 0x30)]
    health: Cell<i32>,
}

#[methods]
impl Actor {
    #[virt(slot = 1)]
    fn drop(&self);
    #[cfg_attr(target_env = "msvc", virt(slot = 12))]
    #[cfg_attr(not(target_env = "msvc"), virt(slot = 13))]
    fn hit(&self, damage: i32) -> i32;
    #[virt]
    fn b0(&self) -> i32;
}

/// Itanium puts its field in the base's tail padding.
#[class(unsafe(extern), struct, name = "partial::Pet")]
struct Pet {
    #[base]
    actor: Actor,
    #[at(ACTOR_SIZE - !IS_MICROSOFT as usize)]
    mood: u8,
}

#[methods]
impl Pet {}

#[class(unsafe(extern), struct, name = "partial::Saveable", size = 2 * WORD, slots = 2 + DESTRUCTOR)]
struct Saveable {}

#[methods]
impl Saveable {
    #[virt(slot = 1)]
    fn save(&self) -> i32;
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "partial::Foe", size = ACTOR_SIZE + 4 * WORD, slots = TAUNT + 2)]
struct Foe {
    #[at(0)]
    #[base]
    actor: Actor,
    #[at(ACTOR_SIZE)]
    #[base]
    saveable: Saveable,
    #[at(ACTOR_SIZE + 3 * WORD)]
    rage: Cell<i32>,
}

#[methods]
impl Foe {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn hit(&self, damage: i32) -> i32;
    #[overrides(slot = ACTOR_SLOTS)]
    fn save(&self) -> i32;
    #[virt(slot = TAUNT)]
    fn taunt(&self) -> i32;
}

#[class]
struct Glowing {}

#[methods]
impl Glowing {
    #[virt]
    fn glow(&self) -> i32 {
        1
    }
}

#[class]
struct Boss {
    #[base]
    foe: Foe,
    #[base]
    glowing: Glowing,
    phase: i32,
    _note: NoteOnDrop,
}

#[methods]
impl Boss {
    fn new(phase: i32) -> impl Ctor<Self> {
        ctor!(Self {
            foe: Foe::new(),
            glowing: ctor!(Glowing {}),
            phase,
            _note: NoteOnDrop("~Boss")
        })
    }
    #[overrides]
    fn hit(&self, damage: i32) -> i32 {
        direct!(self.foe.hit(damage + self.phase))
    }
    #[overrides]
    fn save(&self) -> i32 {
        direct!(self.foe.save()) + self.phase
    }
    #[overrides]
    fn taunt(&self) -> i32 {
        self.roar()
    }
    #[overrides]
    fn glow(&self) -> i32 {
        self.phase
    }
    #[virt]
    fn roar(&self) -> i32 {
        self.phase * 100
    }
}

#[class]
struct Champion<T: Copy + Into<i32>> {
    #[base]
    boss: Boss,
    volume: T,
}

#[methods]
impl<T: Copy + Into<i32> + 'static> Champion<T> {
    fn new(volume: T) -> impl Ctor<Self> {
        ctor!(Self { boss: Boss::new(1), volume })
    }
    #[overrides]
    fn roar(&self) -> i32 {
        self.volume.into()
    }
}

fn made_by_cpp(make: extern "C" fn() -> *mut Actor) -> Owned<Actor> {
    // SAFETY: a new object, with a virtual destructor.
    unsafe { Owned::from_raw(make()) }
}

#[test]
fn slots_and_fields_are_where_they_are_stated() {
    let actor = made_by_cpp(partial_new_foe);
    assert_eq!((actor.health.get(), actor.hit(10), actor.health.get()), (100, 80, 80));
    assert_eq!(actor.b0(), i32::from(b'b') * 10 + 1);
    let foe = actor.dynamic_cast::<Foe>().unwrap();
    foe.rage.set(8);
    assert_eq!((foe.taunt(), foe.save(), foe.saveable.save()), (8, 13, 13));
    assert_eq!((direct!(foe.hit(1)), direct!(foe.actor.hit(1))), (78, 77));
    assert_eq!(events(|| drop(actor)), ["~Foe", "~Saveable", "~Actor"]);
    assert_eq!(made_by_cpp(partial_new_pet).dynamic_cast::<Pet>().unwrap().mood, 7);
}

#[test]
fn a_subclass_inherits_the_slots_that_it_does_not_know() {
    assert_eq!(resolve::<Boss>(), Ok(()));
    let (boss, foe) = (Owned::new(Boss::new(4)), made_by_cpp(partial_new_foe));
    assert_eq!(partial_fillers(&boss), partial_fillers(&foe));
    assert_eq!((partial_last(&boss), partial_flee(&boss)), (90, -400));
    assert_eq!((partial_save(&boss), partial_save_as_foe(&boss)), (3039, 39));
    assert_eq!((boss.glowing.glow(), boss.rage.get(), boss.phase), (4, 30, 4));
}

#[test]
fn both_languages_cast_a_subclass() {
    stack!(let boss = Boss::new(4));
    assert_eq!(partial_as_foe(&boss.saveable), ptr::from_ref::<Foe>(boss));
    assert!(partial_as_pet(boss).is_null());
    assert!(ptr::eq(boss.saveable.dynamic_cast::<Boss>().unwrap(), boss));
    assert!(made_by_cpp(partial_new_foe).dynamic_cast::<Boss>().is_none());
}

#[test]
fn a_subclass_runs_the_destructor_in_the_real_table() {
    let expected = ["~Boss", "~Foe", "~Saveable", "~Actor"];
    assert_eq!(events(|| drop(Owned::new(Boss::new(1)))), expected);
    let saveable = Owned::into_raw(Owned::upcast::<Saveable>(Owned::new(Boss::new(1))));
    // SAFETY: nothing else owns it.
    assert_eq!(events(|| unsafe { partial_delete_saveable(saveable) }), expected);
    assert_eq!(
        events(|| {
            stack!(let _foe = Foe::new());
        }),
        expected[1..]
    );
}

#[test]
fn each_instance_of_a_generic_subclass_has_its_own_table() {
    stack!(let small = Champion::new(-7_i8));
    stack!(let large = Champion::new(70_000));
    assert_eq!((partial_flee(small), partial_flee(large)), (7, -70_000));
    assert!(ptr::eq(small.saveable.dynamic_cast::<Champion<i8>>().unwrap(), small));
    assert!(large.saveable.dynamic_cast::<Champion<i8>>().is_none());
}

#[test]
fn the_live_tables_show_real_numbers() {
    stack!(let boss = Boss::new(1));
    let tables = vtables(boss);
    let slot = |name| *tables[0].slots.iter().find(|slot| slot.method == name).unwrap();
    assert_eq!((slot("taunt").index, slot("roar").class), (TAUNT, "Boss"));
    assert!(slot("roar").index >= TAUNT + 2);
    // SAFETY: the table has that slot.
    assert_eq!(slot("taunt").address, unsafe {
        *tables[0].address.cast::<*const ()>().wrapping_add(TAUNT)
    });
}

#[class(unsafe(extern), struct, name = "partial::Shape", size = WORD, slots = DESTRUCTOR + 2)]
struct Shape {}

#[methods]
impl Shape {
    // In an abstract class's table g++ leaves the destructor out, and clang-cl's traps.
    #[virt(slot = 0)]
    #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN7partial5ShapeD2Ev")]
    #[cfg_attr(
        all(target_env = "msvc", target_arch = "x86"),
        link_name = "??1Shape@partial@@UAE@XZ"
    )]
    #[cfg_attr(
        all(target_env = "msvc", not(target_arch = "x86")),
        link_name = "??1Shape@partial@@UEAA@XZ"
    )]
    fn drop(&self);
    #[virt(pure)]
    fn sides(&self) -> i32;
}

#[class]
struct Triangle {
    #[base]
    shape: Shape,
}

#[methods]
impl Triangle {
    #[overrides]
    fn sides(&self) -> i32 {
        3
    }
}

#[test]
fn an_abstract_class_can_be_implemented() {
    let triangle = Owned::new(ctor!(Triangle { shape: ctor!(Shape {}) }));
    assert_eq!(partial_corners(&triangle), 3);
    assert_eq!(events(|| drop(triangle)), ["~Shape"]);
}
