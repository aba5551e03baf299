//! The test builds this with `--cfg generated`, and names the tool's outputs in the environment.

#![cfg(generated)]

mod arena {
    include!(env!("ARENA"));
}

/// Every kind of hierarchy, which only has to compile.
mod zoo {
    include!(env!("ZOO"));
}

use arena::*;
use vtable_rt::{prelude::*, resolve};

#[class]
struct Ear {
    #[base]
    listener: Listener,
    heard: std::cell::Cell<u32>,
}

#[methods]
impl Ear {
    #[overrides]
    unsafe fn slot_0(&self) {
        self.heard.set(self.heard.get() + 1);
    }
}

/// Needs the size, the lengths and both tables of its base.
#[class]
struct Boss {
    #[base]
    foe: Foe,
}

#[methods]
impl Boss {}

#[unsafe(no_mangle)]
unsafe extern "C" fn mod_main(world: &World, actor: &Actor) -> bool {
    [resolve::<World>(), resolve::<Event>(), resolve::<Boss>()]
        .into_iter()
        .for_each(Result::unwrap);
    let foe = actor.dynamic_cast::<Foe>().unwrap();
    assert!(std::ptr::eq(actor.dynamic_cast::<Saveable>().unwrap(), &*foe.saveable));

    let ear = Owned::new(ctor!(Ear { listener: ctor!(Listener {}), heard: 0.into() }));
    // SAFETY: `rest`, `tick`, `opened` and `closed` have no parameters and no result.
    unsafe {
        foe.slot_0();
        world.slot_5();
        ear.listener.slot_0();
        ear.listener.slot_1();
    }
    ear.heard.get() == 1
}
