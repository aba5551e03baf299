//! Classes that C++ defines: calling them, constructing them and deriving from them.

use crate::journal::{events, note};
use std::{cell::Cell, ptr};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn externs_drive(task: &Task) -> i32;
    safe fn externs_a(top: &Top) -> i32;
    safe fn externs_b(mid: &Mid) -> i32;
    safe fn externs_c(extra: &Extra) -> i32;
    safe fn externs_d(extra: &Extra) -> i32;
    safe fn externs_probe(boot: &Boot);
    safe fn externs_write(port: &Port, value: i32);
}

#[class(unsafe(extern), struct, name = "externs::Task")]
struct Task {}

#[methods]
impl Task {
    #[virt(pure)]
    fn run(&self) -> i32;
}

#[class]
struct Closure<F> {
    #[base]
    task: Task,
    body: F,
}

#[methods]
impl<F: Fn() -> i32> Closure<F> {
    fn new(body: F) -> impl Ctor<Self> {
        ctor!(Self { task: ctor!(Task {}), body })
    }
    #[overrides]
    fn run(&self) -> i32 {
        (self.body)()
    }
}

#[test]
fn cpp_drives_our_implementation_of_an_interface_that_has_no_symbols() {
    let numbers = [20, 22];
    stack!(let sum = Closure::new(|| numbers.iter().sum()));
    stack!(let first = Closure::new(|| numbers[0]));
    assert_eq!([externs_drive(sum), externs_drive(first)], [42, 20]);
}

#[class(unsafe(extern), struct, name = "externs::Stop")]
struct Stop {}

#[methods]
impl Stop {
    #[virt]
    fn drop(&self);
    #[virt(pure)]
    fn now(&self) -> bool;
}

#[class(unsafe(extern), struct, name = "externs::Engine")]
struct Engine {
    stop: Cell<*const Stop>,
    limit: i32,
}

#[methods]
impl Engine {
    fn new() -> impl Ctor<Self>;

    #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN7externs6EngineC2Ei")]
    #[cfg_attr(
        all(target_env = "msvc", target_arch = "x86"),
        link_name = "??0Engine@externs@@QAE@H@Z"
    )]
    #[cfg_attr(
        all(target_env = "msvc", not(target_arch = "x86")),
        link_name = "??0Engine@externs@@QEAA@H@Z"
    )]
    fn with_limit(limit: i32) -> impl Ctor<Self>;

    #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN7externs6Engine7versionEv")]
    #[cfg_attr(target_env = "msvc", link_name = "?version@Engine@externs@@SAHXZ")]
    fn version() -> i32;

    /// # Safety
    /// `stop` must live until `detach`.
    #[link_name = "externs_attach"]
    unsafe fn attach(&self, stop: &Stop);

    #[link_name = "externs_detach"]
    fn detach(&self);

    #[link_name = "externs_spin"]
    fn spin(&self) -> i32;
}

#[class]
struct Countdown {
    #[base]
    stop: Stop,
    left: Cell<u32>,
}

#[methods]
impl Countdown {
    #[overrides]
    fn now(&self) -> bool {
        self.left.replace(self.left.get().saturating_sub(1)) == 0
    }
    #[overrides]
    fn drop(&self) {
        note("~Countdown");
    }
}

#[test]
fn functions_without_a_body_link_to_cpp() {
    stack!(let usual = Engine::new());
    stack!(let short = Engine::with_limit(5));
    assert_eq!([usual.limit, usual.spin(), short.spin(), Engine::version()], [100, 100, 5, 7]);
}

#[test]
fn cpp_keeps_a_pointer_to_an_object_that_rust_owns() {
    stack!(let engine = Engine::new());
    let ended = events(|| {
        let countdown = Owned::new(ctor!(Countdown { stop: ctor!(Stop {}), left: Cell::new(3) }));
        // SAFETY: it is detached before it drops.
        unsafe { engine.attach(&countdown) };
        let new_owner = Box::new(countdown);
        assert!(ptr::eq(engine.stop.get(), &*new_owner.stop));
        assert_eq!(engine.spin(), 3);
        engine.detach();
        note("detached");
    });
    assert_eq!(ended, ["detached", "~Countdown", "~Stop"]);
    assert_eq!(engine.spin(), 100);
}

#[class(unsafe(extern), struct, name = "externs::Top")]
struct Top {
    top: i32,
}

#[methods]
impl Top {
    #[virt]
    fn a(&self) -> i32;
}

#[class(unsafe(extern), struct, name = "externs::Mid")]
struct Mid {
    #[base]
    parent: Top,
    mid: i32,
}

#[methods]
impl Mid {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn b(&self) -> i32;
}

#[class]
struct Low {
    #[base]
    parent: Mid,
}

#[methods]
impl Low {
    #[overrides]
    fn a(&self) -> i32 {
        direct!(self.parent.a()) + 1
    }
}

#[test]
fn an_override_skips_a_level_and_calls_the_inherited_body() {
    stack!(let low = ctor!(Low { parent: Mid::new() }));
    assert_eq!([externs_a(low), externs_b(low), low.a(), low.b()], [11, 20, 11, 20]);
}

#[class(unsafe(extern), name = "externs::Extra")]
struct Extra {
    extra: i32,
}

#[methods]
impl Extra {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn c(&self) -> i32;
    #[virt]
    fn d(&self) -> i32;
}

#[class(unsafe(extern), struct, name = "externs::Joined")]
struct Joined {
    #[base]
    first: Mid,
    #[base]
    second: Extra,
    joined: i32,
}

#[methods]
impl Joined {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn c(&self) -> i32;
}

#[class]
struct Inherits {
    #[base]
    parent: Joined,
}

#[methods]
impl Inherits {}

#[class]
struct Wraps {
    #[base]
    parent: Joined,
}

#[methods]
impl Wraps {
    #[overrides]
    fn c(&self) -> i32 {
        direct!(self.parent.c()) + direct!(self.parent.second.c())
    }
}

#[class]
struct Swapped {
    #[base]
    first: Extra,
    #[base]
    second: Mid,
}

#[methods]
impl Swapped {}

#[test]
fn inherited_slots_of_later_bases_run_the_cpp_bodies() {
    stack!(let inherits = ctor!(Inherits { parent: Joined::new() }));
    assert_eq!(
        [externs_c(&inherits.second), externs_d(&inherits.second), inherits.c()],
        [40, 31, 40]
    );
    stack!(let swapped = ctor!(Swapped { first: Extra::new(), second: Mid::new() }));
    assert_eq!(
        [externs_c(swapped), externs_a(&swapped.second), externs_b(&swapped.second)],
        [30, 10, 20]
    );
}

#[test]
fn direct_calls_reach_each_cpp_body_of_a_later_base() {
    stack!(let wraps = ctor!(Wraps { parent: Joined::new() }));
    assert_eq!(externs_c(&wraps.second), 40 + 30);
}

#[class(unsafe(extern), struct, name = "externs::Anchor")]
struct Anchor {
    me: *const Anchor,
}

#[methods]
impl Anchor {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn ok(&self) -> bool;
}

#[class]
struct Moored {
    #[base]
    first: Extra,
    #[base]
    anchor: Anchor,
    spare: Anchor,
}

#[methods]
impl Moored {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { first: Extra::new(), anchor: Anchor::new(), spare: Anchor::new() })
    }
}

#[test]
fn an_object_stays_where_its_cpp_constructor_ran() {
    stack!(let anchor = Anchor::new());
    stack!(let moored = Moored::new());
    let (owned_anchor, owned) = (Owned::new(Anchor::new()), Owned::new(Moored::new()));
    for anchor in
        [anchor, &moored.anchor, &moored.spare, &owned_anchor, &owned.anchor, &owned.spare]
    {
        assert!(anchor.ok() && ptr::eq(anchor.me, anchor));
    }
}

#[class(unsafe(extern), struct, name = "externs::Boot")]
struct Boot {}

#[methods]
impl Boot {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    fn stage(&self) -> i32;
}

#[class]
struct Loader {
    #[base]
    boot: Boot,
    number: Box<i32>,
}

#[methods]
impl Loader {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { boot: Boot::new(), number: Box::new(2) }).then(|this| externs_probe(this))
    }
    #[overrides]
    fn stage(&self) -> i32 {
        *self.number
    }
    #[overrides]
    fn drop(&self) {
        externs_probe(self);
    }
}

#[test]
fn a_cpp_constructor_or_destructor_never_reaches_our_override() {
    let stages = events(|| drop(Owned::new(Loader::new())));
    assert_eq!(stages, ["stage 1", "stage 2", "stage 2", "stage 1"]);
}

#[class(unsafe(extern), struct, name = "externs::Port")]
struct Port {
    last: Cell<i32>,
}

#[methods]
impl Port {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn write(&self, value: i32);
    #[virt]
    fn changed(&self);
}

#[class]
struct Summing {
    #[base]
    port: Port,
    sum: Cell<i32>,
}

#[methods]
impl Summing {
    #[overrides]
    fn write(&self, value: i32) {
        let before = self.sum.get();
        direct!(self.port.write(value));
        note(format!("{before} to {}", self.sum.get()));
    }
    #[overrides]
    fn changed(&self) {
        self.sum.set(self.sum.get() + self.last.get());
    }
}

#[test]
fn cpp_calls_back_into_an_object_while_its_override_runs() {
    stack!(let port = ctor!(Summing { port: Port::new(), sum: Cell::new(0) }));
    let sums = events(|| {
        externs_write(port, 3);
        port.write(4);
    });
    assert_eq!(sums, ["0 to 3", "3 to 7"]);
}
