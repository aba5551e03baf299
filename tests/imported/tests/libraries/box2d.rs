//! A contact listener in a simulation that C++ runs, and one that Rust runs.

include!(concat!(env!("OUT_DIR"), "/box2d.rs"));

use std::cell::RefCell;
use vtable_rt::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Tally {
    begun: i32,
    ended: i32,
    hardest: f32,
    height: f32,
}

unsafe extern "C" {
    safe fn box2d_bounce(listener: &b2ContactListener) -> f32;
    safe fn box2d_expected() -> Tally;
}

#[class]
struct Listener {
    #[base]
    listener: b2ContactListener,
    tally: RefCell<Tally>,
}

#[methods]
impl Listener {
    #[overrides]
    unsafe fn begin_contact(&self, _: *mut b2Contact) {
        self.tally.borrow_mut().begun += 1;
    }
    #[overrides]
    unsafe fn end_contact(&self, _: *mut b2Contact) {
        self.tally.borrow_mut().ended += 1;
    }
    #[overrides]
    unsafe fn post_solve(&self, _: *mut b2Contact, impulse: *const b2ContactImpulse) {
        let mut tally = self.tally.borrow_mut();
        // SAFETY: Box2D passes its impulse.
        tally.hardest = tally.hardest.max(unsafe { &*impulse }.normal_impulses[0]);
    }
}

#[test]
fn a_rust_listener_hears_what_a_cpp_one_does() {
    stack!(let listener = ctor!(Listener { listener: b2ContactListener::new(), tally: RefCell::default() }));
    let height = box2d_bounce(listener);
    let tally = Tally { height, ..listener.tally.take() };
    assert!(tally.ended > 0 && tally.hardest > 0.0, "the ball must bounce: {tally:?}");
    assert_eq!(tally, box2d_expected());
}

#[test]
fn a_body_moves_in_a_world_that_rust_built() {
    let world = Owned::new(b2World::new(&b2Vec2::new_float_float(0.0, -8.0)));
    let mut definition = b2BodyDef::new();
    definition.type_ = b2BodyType::b2_dynamicBody;
    definition.linear_velocity.set(2.0, 0.0);
    // SAFETY: the definition is only read.
    let body = unsafe { world.create_body(&definition) };
    // SAFETY: the world owns the body.
    let body = unsafe { &*body };
    world.step(0.25, 1, 1);
    // SAFETY: it points into the body.
    assert_eq!(unsafe { *body.get_position() }.length(), 0.5);
    assert_eq!(world.get_body_count(), 1);
}
