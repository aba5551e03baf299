//! A mod for `arena.cpp`, written from the stripped program alone. One library serves both builds.

mod addresses;
mod arena;

use arena::{Actor, Event, Foe, Saveable, World};
use std::{cell::Cell, error::Error, ffi::CString, ffi::c_char};
use vtable_rt::{Shadow, bases, cast_by_name, original, prelude::*, resolve, shadow, type_name};

/// A new kind of foe. The slots that it does not override come from the program's table.
#[class]
struct Boss {
    #[base]
    foe: Foe,
    title: CString,
}

#[methods]
impl Boss {
    fn new(title: CString) -> impl Ctor<Self> {
        ctor!(Self { foe: Foe::new(500), title }).then(|this| this.rage.set(4))
    }
    #[overrides]
    fn name(&self) -> *const c_char {
        self.title.as_ptr()
    }
    #[overrides]
    fn hit(&self, damage: i32) -> i32 {
        direct!(self.foe.hit(damage * 2))
    }
    #[overrides]
    fn save(&self) -> i32 {
        -direct!(self.foe.save())
    }
}

/// Changes one foe that the program made.
struct Armour {
    left: Cell<i32>,
}

#[shadow(Foe)]
impl Armour {
    #[overrides]
    fn hit(&self, foe: &Foe, damage: i32) -> i32 {
        let absorbed = damage.min(self.left.get());
        self.left.set(self.left.get() - absorbed);
        original!(foe.hit(damage - absorbed))
    }
}

fn say(world: &World, text: String) -> Result<(), Box<dyn Error>> {
    let text = CString::new(text)?;
    // SAFETY: a C string, which the world only prints.
    unsafe { world.announce(text.as_ptr()) };
    Ok(())
}

fn install(world: &World, actor: &Actor) -> Result<(), Box<dyn Error>> {
    resolve::<World>()?;
    resolve::<Event>()?;
    resolve::<Boss>()?;
    world.tick();

    let class = type_name(actor).ok_or("the program has no RTTI")?;
    let family: Vec<_> = bases(actor)?.into_iter().map(|base| base.name).collect();
    say(world, format!("{class} : {} has {} health", family.join(", "), actor.health.get()))?;
    let saveable = cast_by_name(actor, "arena::Saveable")?.cast::<Saveable>();
    // SAFETY: it is a part of the actor.
    say(world, format!("it saves {}", unsafe { saveable.as_ref() }.save()))?;

    stack!(let event = ctor!(Event { id: 22 }));
    event.fire();
    world.post(event);

    let boss = Owned::upcast::<Actor>(Owned::new(Boss::new(c"boss".into())));
    // SAFETY: nothing else owns it.
    unsafe { world.spawn(Owned::into_raw(boss)) };

    let foe = actor.dynamic_cast::<Foe>().ok_or("the first actor is no foe")?;
    // SAFETY: the program has one thread, and deletes the foe through its virtual destructor.
    Shadow::keep(unsafe { Shadow::attach(foe, Armour { left: Cell::new(7) }) }?);
    Ok(())
}

/// What the program calls once it has loaded the mod.
#[unsafe(no_mangle)]
extern "C" fn mod_main(world: &World, actor: &Actor) -> bool {
    install(world, actor).inspect_err(|error| eprintln!("arena-mod: {error}")).is_ok()
}
