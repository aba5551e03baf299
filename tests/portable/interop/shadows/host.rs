//! What Rust knows of `cpp/shadows.cpp`.

use std::{
    cell::Cell,
    ffi::{c_char, c_void},
    ptr,
};
use vtable_rt::{Shadow, Shadows, original, prelude::*, shadow};

unsafe extern "C-unwind" {
    pub safe fn shadows_foe() -> Owned<Foe>;
    pub safe fn shadows_boss() -> Owned<Foe>;
    pub safe fn shadows_squad() -> Owned<Foe>;
    pub safe fn shadows_twin() -> Owned<Foe>;
    pub safe fn shadows_ghost() -> Owned<Actor>;
    pub safe fn shadows_tee() -> &'static Pipe;
    pub safe fn shadows_store() -> &'static Store;

    pub safe fn shadows_hit(actor: &Actor, damage: i32) -> i32;
    pub safe fn shadows_try_hit(actor: &Actor, damage: i32) -> i32;
    pub safe fn shadows_save(saved: &Saved) -> i32;
    pub safe fn shadows_save_foe(foe: &Foe) -> i32;
    pub safe fn shadows_pose(actor: &Actor) -> i64;
    pub safe fn shadows_id(actor: &Actor) -> i32;
    pub safe fn shadows_trade(actor: &Actor) -> i32;
    pub safe fn shadows_level(actor: &Actor) -> i32;
    pub safe fn shadows_flow(port: &Port) -> i32;
    pub safe fn shadows_flow_pipe(pipe: &Pipe) -> i32;
    pub safe fn shadows_release(actor: Owned<Actor>) -> i32;
    pub safe fn shadows_delete(actor: Owned<Actor>);
    pub safe fn shadows_delete_saved(saved: Owned<Saved>);
    pub safe fn shadows_destroy(actor: Owned<Actor>);

    pub safe fn shadows_is_boss(actor: &Actor, saved: &Saved) -> bool;
    pub safe fn shadows_as_ghost(actor: &Actor) -> *mut c_void;
    pub fn shadows_last_taunt(boss: &Foe) -> i32;
    pub fn shadows_lore(boss: &Foe) -> *mut c_void;
    pub fn shadows_last_tale(lore: *mut c_void) -> i32;
    pub fn shadows_bump(store: &Store, key: *const c_char) -> i32;
}

#[derive(CppType)]
#[repr(C)]
pub struct Pose(pub i64, pub i64, pub i64);

#[derive(CppType)]
#[repr(C)]
pub struct Id(pub i32);

#[class(unsafe(extern), struct, custom_copy, name = "shadows::Token")]
pub struct Token {
    pub number: i32,
    me: Cell<*const Token>,
}

#[methods]
impl Token {
    pub fn new(number: i32) -> impl Ctor<Self> {
        ctor!(Self { number, me: Cell::new(ptr::null()) }).then(|this| this.me.set(this))
    }
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "shadows::Actor")]
pub struct Actor {
    pub rank: i32,
}

#[methods]
impl Actor {
    #[virt]
    fn drop(&self);
    #[virt]
    pub fn hit(&self, damage: i32) -> i32;
    #[virt]
    pub fn pose(&self, scale: i32) -> Pose;
    #[virt]
    pub fn id(&self) -> Id;
    #[virt]
    pub fn trade(&self, old: ByValue<Token>, rate: f64) -> impl Ctor<Token>;
    #[virt]
    pub fn level(&self) -> &i32;
    #[virt]
    pub unsafe fn release(this: *mut Self) -> i32;
}

#[class(unsafe(extern), struct, name = "shadows::Saved")]
pub struct Saved {
    pub version: i32,
}

#[methods]
impl Saved {
    #[virt]
    pub fn save(&self, file: i32) -> i32;
    #[virt]
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "shadows::Foe")]
pub struct Foe {
    #[base]
    pub actor: Actor,
    #[base]
    pub saved: Saved,
    pub health: Cell<i32>,
}

#[methods]
impl Foe {
    #[overrides]
    pub fn hit(&self, damage: i32) -> i32;
    #[overrides]
    pub fn save(&self, file: i32) -> i32;
}

#[class(unsafe(extern), struct, name = "shadows::Port")]
pub struct Port {}

#[methods]
impl Port {
    #[virt]
    pub fn flow(&self) -> i32;
}

#[class(unsafe(extern), struct, no_vtordisp, name = "shadows::Pipe")]
pub struct Pipe {
    #[base(virtual)]
    pub port: Port,
    pub bore: i32,
}

#[methods]
impl Pipe {
    #[overrides]
    pub fn flow(&self) -> i32;
}

#[class(unsafe(extern), struct, name = "shadows::Store")]
pub struct Store {}

#[methods]
impl Store {
    #[virt]
    pub unsafe fn read(&self, key: *const c_char) -> i32;
    #[virt]
    pub unsafe fn write(&self, key: *const c_char, value: i32) -> bool;
}

/// Halves the damage, and has no state.
pub struct Halve;

#[shadow(Actor)]
impl Halve {
    #[overrides]
    fn hit(&self, actor: &Actor, damage: i32) -> i32 {
        original!(actor.hit(damage / 2))
    }
}

pub fn attach<S: Shadows>(object: &S::Class, state: S) -> Shadow<S> {
    // SAFETY: every test keeps its object in place, deletes it virtually or after the guard, and
    // shares only thread-safe states. No result is covariant.
    unsafe { Shadow::attach(object, state) }.unwrap()
}

pub fn vptr<T: Class>(object: &T) -> *const () {
    // SAFETY: the tests pass only objects that start with a vptr.
    unsafe { *ptr::from_ref(object).cast() }
}
