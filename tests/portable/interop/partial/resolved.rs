//! Numbers and addresses that are found at run time.

use super::{DESTRUCTOR, WORD};
use crate::journal::{events, note};
use std::{
    cell::Cell,
    ffi::{CString, c_char, c_void},
    mem::MaybeUninit,
    panic::{self, UnwindSafe},
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
};
use vtable_rt::{Place, prelude::*, resolve};

unsafe extern "C" {
    fn partial_find(name: *const c_char) -> *const c_void;
    safe fn partial_fire(event: &Event) -> i32;
}

fn find(name: &str) -> *const c_void {
    let name = CString::new(name).unwrap();
    // SAFETY: a C string.
    unsafe { partial_find(name.as_ptr()) }
}

fn panic_message<T>(action: impl FnOnce() -> T + UnwindSafe) -> String {
    *panic::catch_unwind(action).err().unwrap().downcast().unwrap()
}

#[class(unsafe(extern), size = 2 * WORD, table = resolve(find("Event")))]
struct Event {
    id: i32,
}

#[methods]
impl Event {
    #[virt]
    fn fire(&self) -> i32;
}

#[test]
fn rust_builds_an_object_on_the_real_table() {
    let event = Owned::new(ctor!(Event { id: 21 }));
    assert_eq!((event.fire(), partial_fire(&event)), (42, 42));
}

#[class(unsafe(extern), size = 3 * WORD, zeroed, table = resolve(find("Message")))]
struct Message {
    #[at(2 * WORD)]
    code: i32,
}

#[methods]
impl Message {
    #[virt]
    fn length(&self) -> i32;
}

#[test]
fn hidden_members_start_as_zeros() {
    let mut memory = MaybeUninit::new([usize::MAX; 3]);
    let message = memory.as_mut_ptr().cast::<Message>();
    // SAFETY: the memory is unused, and fits.
    let place = unsafe { Place::new(message) };
    // SAFETY: the object stays there, and needs no destruction.
    let Ok(()): Result<(), std::convert::Infallible> =
        unsafe { ctor!(Message { code: 4 }).construct(place) };
    // SAFETY: just built.
    assert_eq!(unsafe { &*message }.length(), 4);
}

/// One declaration, for the build in which `tick` adds `$step`.
macro_rules! build {
    ($module:ident, $name:literal, $step:expr, $expected:expr) => {
        mod $module {
            use super::*;

            fn shift() -> usize {
                std::hint::black_box($step - 5)
            }

            #[class(
                unsafe(extern),
                struct,
                name = $name,
                size = 2 * WORD,
                slots = resolve(DESTRUCTOR + 3 + shift()),
                table = resolve(find(&format!("Clock{}", $step)))
            )]
            struct Clock {
                #[at(WORD)]
                ticks: Cell<i32>,
            }

            #[methods]
            impl Clock {
                #[method(address = resolve(find(&format!("Clock{0}::Clock{0}", $step))))]
                fn new() -> impl Ctor<Self>;
                #[virt]
                fn drop(&self);
                #[virt]
                fn run(&self) -> i32;
                #[virt(slot = resolve(DESTRUCTOR + 1 + shift()))]
                fn tick(&self) -> i32;
                #[virt]
                fn after(&self) -> i32;
            }

            #[class]
            struct Fast {
                #[base]
                clock: Clock,
            }

            #[methods]
            impl Fast {
                #[overrides]
                fn tick(&self) -> i32 {
                    self.factor() * direct!(self.clock.tick())
                }
                #[virt]
                fn factor(&self) -> i32 {
                    10
                }
            }

            #[test]
            fn a_slot_is_called_and_overridden_wherever_it_is() {
                assert_eq!(resolve::<Fast>(), Ok(()));
                stack!(let clock = Clock::new());
                assert_eq!((clock.tick(), clock.ticks.get(), clock.after()), ($step, $step, $step * 100));
                let fast = Owned::new(ctor!(Fast { clock: Clock::new() }));
                assert_eq!(fast.run(), $expected);
                assert_eq!(events(|| drop(fast)), ["~Clock"]);
            }
        }
    };
}

build!(older, "partial::Clock<5>", 5, 550);
build!(newer, "partial::Clock<6>", 3 + 3, 1660);

static SEARCHES: AtomicUsize = AtomicUsize::new(0);

/// Fails the first time.
fn search() -> Result<*const c_void, &'static str> {
    thread::yield_now();
    if SEARCHES.fetch_add(1, SeqCst) == 0 { Err("not loaded") } else { Ok(find("Counter::twice")) }
}

#[class(unsafe(extern), size = 4, sync)]
struct Counter {
    count: i32,
}

#[methods]
impl Counter {
    #[method(address = resolve(search()))]
    fn twice(&self, extra: i32) -> i32;
    #[method(data, address = resolve(find("level")))]
    fn level() -> &'static i32;
}

#[test]
fn a_resolver_runs_until_it_has_succeeded_once() {
    assert_eq!(resolve::<Counter>().unwrap_err().missing()[0].reason(), Some("not loaded"));
    assert_eq!(*Counter::level(), 9);
    stack!(let counter = ctor!(Counter { count: 20 }));
    thread::scope(|scope| {
        for extra in 0..4 {
            scope.spawn(move || assert_eq!(counter.twice(extra), 40 + extra));
        }
    });
    assert_eq!((resolve::<Counter>(), SEARCHES.load(SeqCst)), (Ok(()), 2));
}

#[class(unsafe(extern), name = "gone::Lost", size = 2 * WORD, slots = 2, table = resolve(find("Lost")))]
struct Lost {
    id: i32,
}

#[methods]
impl Lost {
    #[virt(slot = resolve(None::<usize>))]
    fn wander(&self);
    #[method(address = resolve(Err::<usize, _>("no such pattern")))]
    fn count() -> i32;
}

#[class]
struct Stray {
    #[base]
    lost: Lost,
}

#[methods]
impl Stray {}

#[test]
fn the_error_names_everything_that_is_missing() {
    let error = resolve::<Stray>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot resolve the table of `gone::Lost`, the slot of `gone::Lost::wander`, \
         the address of `gone::Lost::count` (no such pattern)"
    );
    assert_eq!(error.missing()[1].member(), "gone::Lost::wander");
}

#[test]
fn what_is_missing_is_never_called_or_built() {
    assert!(panic_message(Lost::count).contains("the address of `gone::Lost::count`"));
    let lost = || {
        ctor!(Lost {
            id: {
                note("built");
                1
            }
        })
    };
    let noted = events(|| {
        assert!(panic_message(|| Owned::new(lost())).contains("the table of `gone::Lost`"));
        assert!(panic_message(|| Owned::new(ctor!(Stray { lost: lost() }))).contains("gone::Lost"));
    });
    assert_eq!(noted, [""; 0]);
}

#[class(unsafe(extern), slots = 4)]
struct Clashing {}

#[methods]
impl Clashing {
    #[virt(slot = 2)]
    fn fixed(&self);
    #[virt(slot = resolve(2))]
    fn found(&self);
}

#[class(unsafe(extern), slots = 4)]
struct Beyond {}

#[methods]
impl Beyond {
    #[virt(slot = resolve(4))]
    fn found(&self);
}

#[test]
fn numbers_that_cannot_be_right_are_refused() {
    let reasons =
        [resolve::<Clashing>(), resolve::<Beyond>()].map(|it| it.unwrap_err().to_string());
    assert_eq!(reasons[0], "cannot resolve the slots of `Clashing` (two methods have slot 2)");
    assert_eq!(reasons[1], "cannot resolve the slots of `Beyond` (slot 4 is not among 4)");
}

/// A subclass of a class that is declared without its base.
macro_rules! orphan {
    ($base:ident, $name:literal, $derived:ident) => {
        #[class(unsafe(extern), struct, name = $name, size = 0x80, slots = 1, table = resolve(find(stringify!($base))))]
        struct $base {}

        #[methods]
        impl $base {
            #[virt]
            fn first(&self) -> i32;
        }

        #[class]
        struct $derived {
            #[base]
            base: $base,
        }

        #[methods]
        impl $derived {}
    };
}

orphan!(Pet, "partial::Pet", Dog);
orphan!(Shared, "partial::Shared", Sharer);

#[test]
fn a_subclass_that_cpp_could_not_cast_is_refused() {
    let reason =
        |error: vtable_rt::Unresolved| error.missing()[0].reason().unwrap().replace("struct ", "");
    assert_eq!(resolve::<Pet>(), Ok(()));
    assert_eq!(
        reason(resolve::<Dog>().unwrap_err()),
        "its RTTI has `partial::Actor` at 0x0, which is not declared"
    );
    assert_eq!(reason(resolve::<Sharer>().unwrap_err()), "`partial::Shared` has a virtual base");
}

/// What g++ makes for an abstract class with a virtual destructor, but without RTTI.
static EMPTY_TABLE: [usize; 4] = [0; 4];

#[class(unsafe(extern), size = WORD, slots = 2, table = resolve(&raw const EMPTY_TABLE[2]))]
struct Abstract {}

#[methods]
impl Abstract {
    #[virt]
    fn drop(&self);
}

#[class]
struct Finished {
    #[base]
    base: Abstract,
}

#[methods]
impl Finished {}

#[test]
fn a_subclass_that_could_not_be_destroyed_is_refused() {
    let error = resolve::<Finished>().unwrap_err().to_string();
    assert!(error.starts_with("cannot resolve the destructor of `Abstract`"), "{error}");
}
