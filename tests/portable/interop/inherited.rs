//! Inheriting from C++ where tables are missing, members are protected or signatures are awkward.

use crate::journal::{events, note};
use std::cell::Cell;
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn inherited_digits(object: &Lower) -> i32;
    fn inherited_delete(object: *mut Tableless);
    safe fn inherited_scale(back: &Back) -> i64;
}

#[class(unsafe(extern), struct, name = "inherited::Tableless")]
struct Tableless {}

#[methods]
impl Tableless {
    #[virt]
    fn missing(&self) -> i32;
    #[virt]
    #[link_name = "inherited_linked"]
    fn linked(&self) -> i32;
    #[virt]
    fn in_line(&self) -> i32 {
        3
    }
    #[virt]
    fn drop(&self) {}
}

#[class(unsafe(extern), struct, name = "inherited::Lower")]
struct Lower {
    #[base]
    parent: Tableless,
}

#[methods]
impl Lower {
    #[virt]
    fn also_missing(&self) -> i32;
}

#[class]
struct Filled {
    #[base]
    parent: Lower,
}

#[methods]
impl Filled {
    #[overrides]
    fn missing(&self) -> i32 {
        direct!(self.parent.in_line()) - direct!(self.parent.linked())
    }
    #[overrides]
    fn also_missing(&self) -> i32 {
        4
    }
    #[overrides]
    fn drop(&self) {
        note("~Filled");
    }
}

#[test]
fn a_subclass_needs_no_table_that_it_does_not_use() {
    let filled = Owned::new(ctor!(Filled { parent: ctor!(Lower { parent: ctor!(Tableless {}) }) }));
    assert_eq!(inherited_digits(&filled), 1234);
    let raw = Owned::into_raw(Owned::upcast(filled));
    // SAFETY: the object is given up.
    assert_eq!(events(|| unsafe { inherited_delete(raw) }), ["~Filled"]);
}

#[class(unsafe(extern), struct, name = "inherited::Level")]
struct Level {}

#[methods]
impl Level {
    #[virt]
    fn level(&self) -> i32 {
        1
    }
}

#[class(unsafe(extern), struct, name = "inherited::Watching")]
struct Watching {
    #[base]
    parent: Level,
}

#[methods]
impl Watching {
    #[overrides]
    fn level(&self) -> i32 {
        2
    }
    fn drop(&self) {
        note(self.parent.level().to_string());
    }
}

#[class]
struct Third {
    #[base]
    parent: Watching,
}

#[methods]
impl Third {
    #[overrides]
    fn level(&self) -> i32 {
        3
    }
}

#[test]
fn an_inline_constructor_or_destructor_with_a_body_sees_its_own_level() {
    let probe = |object: &Level| note(object.level().to_string());
    let levels = events(|| {
        let watching = ctor!(Watching { parent: ctor!(Level {}).then(probe) });
        stack!(let third = ctor!(Third { parent: watching.then(|this| probe(this)) }));
        probe(third);
        stack!(let alone = ctor!(Level {}));
        probe(alone);
    });
    assert_eq!(levels, ["1", "2", "3", "1", "2"]);
}

#[class(unsafe(extern), name = "inherited::Guarded")]
struct Guarded {}

#[methods]
impl Guarded {
    #[method(protected)]
    fn new() -> impl Ctor<Self>;
    #[virt(protected)]
    fn drop(&self);
    #[virt(protected)]
    fn secret(&self) -> i32;
    #[virt(pure)]
    fn open(&self) -> i32;
    #[method(data)]
    #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN9inherited7Guarded5countE")]
    #[cfg_attr(target_env = "msvc", link_name = "?count@Guarded@inherited@@2HA")]
    fn count() -> &'static Cell<i32>;
}

#[class(unsafe(extern), name = "inherited::Plain")]
struct Plain {}

#[methods]
impl Plain {
    #[method(protected)]
    fn new() -> impl Ctor<Self>;
    #[method(protected)]
    fn drop(&self);
}

#[class]
struct Heir {
    #[base]
    guarded: Guarded,
    #[base]
    plain: Plain,
}

#[methods]
impl Heir {
    #[overrides]
    fn open(&self) -> i32 {
        self.guarded.secret() + Guarded::count().get()
    }
}

#[test]
fn protected_members_and_static_data_are_within_reach() {
    let life = events(|| {
        let heir = Owned::new(ctor!(Heir { guarded: Guarded::new(), plain: Plain::new() }));
        assert_eq!(heir.guarded.open(), 5 + 41);
        Guarded::count().set(7);
    });
    assert_eq!(life, ["Plain", "~Plain", "~Guarded 7"]);
}

#[derive(CppType)]
#[repr(C)]
struct Block([i64; 9]);

#[class(unsafe(extern), struct, name = "inherited::Front")]
struct Front {}

#[methods]
impl Front {
    #[virt]
    fn front(&self) -> i32;
}

#[class(unsafe(extern), struct, name = "inherited::Back")]
struct Back {}

#[methods]
#[allow(clippy::too_many_arguments)]
impl Back {
    #[virt]
    fn scale(
        &self,
        block: Block,
        by: f64,
        a: i32,
        b: i32,
        c: i32,
        d: i32,
        e: i32,
        f: i32,
        g: i32,
    ) -> Block;
}

#[class(unsafe(extern), struct, name = "inherited::Both")]
struct Both {
    #[base]
    first: Front,
    #[base]
    second: Back,
    bonus: i32,
}

#[methods]
#[allow(clippy::too_many_arguments)]
impl Both {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn scale(
        &self,
        block: Block,
        by: f64,
        a: i32,
        b: i32,
        c: i32,
        d: i32,
        e: i32,
        f: i32,
        g: i32,
    ) -> Block;
}

#[class]
struct Generic<T> {
    #[base]
    both: Both,
    value: T,
}

#[methods]
impl<T> Generic<T> {}

#[test]
fn an_inherited_slot_passes_every_register_and_the_stack_on() {
    stack!(let object = ctor!(Generic::<u8> { both: Both::new(), value: 0 }));
    assert_eq!(inherited_scale(&object.second), 15 + 28 + 100);
    assert_eq!(object.scale(Block([2; 9]), 0.5, 1, 0, 0, 0, 0, 0, 7).0, [109; 9]);
    assert_eq!(object.front(), 1);
}
