//! A contact listener in a running simulation.

mod declarations;

use declarations::{b2Contact, b2ContactImpulse, b2ContactListener};
use std::cell::{Cell, RefCell};
use vtable_rt::{prelude::*, type_name};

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
    contact_class: Cell<Option<String>>,
}

#[methods]
impl Listener {
    #[overrides]
    fn begin_contact(&self, contact: &b2Contact) {
        self.tally.borrow_mut().begun += 1;
        self.contact_class.set(type_name(contact));
    }
    #[overrides]
    fn end_contact(&self, contact: &b2Contact) {
        direct!(self.listener.end_contact(contact));
        self.tally.borrow_mut().ended += 1;
    }
    #[overrides]
    fn post_solve(&self, _: &b2Contact, impulse: &b2ContactImpulse) {
        let mut tally = self.tally.borrow_mut();
        tally.hardest = tally.hardest.max(impulse.normal_impulses[0]);
    }
}

#[test]
fn a_rust_listener_hears_what_a_cpp_one_does() {
    stack!(let listener = ctor!(Listener {
        listener: ctor!(b2ContactListener {}),
        tally: RefCell::default(),
        contact_class: Cell::new(None),
    }));
    let height = box2d_bounce(listener);
    let tally = Tally { height, ..listener.tally.take() };
    assert!(tally.ended > 0 && tally.hardest > 0.0, "the ball must bounce: {tally:?}");
    assert_eq!(tally, box2d_expected());
    assert_eq!(listener.contact_class.take().unwrap(), "b2PolygonAndCircleContact");
}
