//! Shadows on objects that Rust made.

use super::host::{attach, vptr};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};
use vtable_rt::{Shadow, original, prelude::*, shadow};

#[class]
struct Voice {}

#[methods]
impl Voice {
    #[virt]
    fn drop(&self) {}
    #[virt(rust)]
    fn say(&self, word: &str) -> String {
        word.into()
    }
}

#[class]
struct Echo<T: 'static> {
    #[base]
    voice: Voice,
    tag: Box<T>,
}

#[methods]
impl<T: 'static> Echo<T> {
    fn new(tag: T) -> impl Ctor<Self> {
        ctor!(Self { voice: ctor!(Voice {}), tag: Box::new(tag) })
    }
    #[virt]
    fn later(&self) -> u8 {
        9
    }
}

#[class]
struct Choir {
    #[base(virtual)]
    voice: Voice,
}

#[methods]
impl Choir {
    #[overrides]
    fn say(&self, word: &str) -> String {
        word.repeat(2)
    }
}

struct Loud;

#[shadow(Voice)]
impl Loud {
    #[overrides]
    fn say(&self, voice: &Voice, word: &str) -> String {
        assert!(!word.is_empty(), "nothing to say");
        original!(voice.say(word)).to_uppercase()
    }
}

#[test]
fn casts_still_tell_the_instances_of_a_generic_class_apart() {
    stack!(let echo = Echo::new(5_u32));
    let _guard = attach(&*echo.voice, Loud);
    assert_eq!((echo.say("hi"), echo.later()), ("HI".into(), 9));
    assert_eq!(echo.voice.dynamic_cast::<Echo<u32>>().map(|it| *it.tag), Some(5));
    assert!(echo.voice.dynamic_cast::<Echo<i32>>().is_none());
}

#[test]
fn casts_and_dumps_see_the_class_behind_a_shadowed_virtual_base() {
    let choir = Owned::new(ctor!(Choir { voice: ctor!(Voice {}) }));
    let offsets = vtables(&choir)[0].offsets.clone();
    let guard = attach(&*choir.voice, Loud);
    assert_eq!(choir.voice.say("la"), "LALA");
    assert!(ptr::eq(choir.voice.dynamic_cast::<Choir>().unwrap(), &*choir));
    assert_eq!(vtables(&choir)[0].offsets, offsets);
    let text = dump(&choir.voice);
    assert!(text.starts_with("Choir at") && text.contains(&format!("{:p}", vptr(&*choir.voice))));
    drop(choir);
    assert!(!Shadow::is_attached(&guard));
}

#[test]
fn a_panic_unwinds_from_a_method_that_only_rust_declared() {
    stack!(let voice = ctor!(Voice {}));
    let _guard = attach(voice, Loud);
    assert!(catch_unwind(AssertUnwindSafe(|| voice.say(""))).is_err());
    assert_eq!(voice.say("a"), "A");
}
