//! Where bases may come from, and what a call through each reaches.

use std::cell::Cell;
use vtable_rt::prelude::*;

mod far {
    pub use self::inner::*;

    mod inner {
        use vtable_rt::prelude::*;

        #[class]
        pub struct Middle {
            #[base]
            pub root: crate::inheritance::DeclaredLater,
        }

        #[methods]
        impl Middle {
            pub fn new() -> impl Ctor<Self> {
                ctor!(Self { root: ctor!(crate::inheritance::DeclaredLater {}) })
            }
            pub fn run(&self) -> u8 {
                self.private_step()
            }
            #[overrides]
            fn root_method(&self) -> u8 {
                4
            }
            #[virt]
            fn private_step(&self) -> u8 {
                1
            }
        }
    }
}

use far::Middle as Renamed;

#[test]
fn a_base_may_be_renamed_reexported_or_declared_later_and_a_subclass_may_be_local() {
    #[class]
    struct Local {
        #[base]
        middle: Renamed,
    }

    #[methods]
    impl Local {
        #[overrides]
        fn root_method(&self) -> u8 {
            // Reaches `Middle`'s body, although its override is private.
            direct!(self.middle.root_method()) + 10
        }
        #[overrides]
        fn private_step(&self) -> u8 {
            2
        }
    }

    stack!(let local = ctor!(Local { middle: Renamed::new() }));
    assert_eq!((local.upcast::<DeclaredLater>().root_method(), local.run()), (14, 2));
}

#[methods]
impl DeclaredLater {
    #[virt]
    pub fn root_method(&self) -> u8 {
        3
    }
}

#[class]
pub struct DeclaredLater;

#[class]
struct Port {
    written: Cell<i32>,
}

#[methods]
impl Port {
    #[virt]
    fn write(&self, value: i32) {
        self.written.set(value);
        self.changed();
    }
    #[virt]
    fn changed(&self) {}
}

#[class]
struct Watched {
    #[base]
    port: Port,
    changes: Cell<i32>,
}

#[methods]
impl Watched {
    #[overrides]
    fn changed(&self) {
        self.changes.update(|changes| changes + self.written.get());
    }
}

#[test]
fn a_base_method_may_reenter_and_change_a_field_in_its_own_padding() {
    #[inline(never)]
    fn write_twice(port: &Port, changes: &Cell<i32>) -> [i32; 2] {
        [1, 2].map(|value| {
            port.write(value);
            changes.get()
        })
    }
    stack!(let watched = ctor!(Watched { port: ctor!(Port { written: Cell::new(0) }), changes: Cell::new(100) }));
    assert_eq!(write_twice(watched, &watched.changes), [101, 103]);
}

#[class(send, sync)]
struct Job {}

#[methods]
impl Job {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    fn run(&self) -> usize;
}

#[class]
struct Unmarked {
    text: String,
}

#[methods]
impl Unmarked {}

#[class]
struct Measure {
    #[base]
    unmarked: Unmarked,
    #[base]
    job: Job,
}

#[methods]
impl Measure {
    #[overrides]
    fn run(&self) -> usize {
        self.text.len()
    }
}

#[test]
fn a_subclass_of_a_thread_safe_class_crosses_threads() {
    let measure = Owned::new(ctor!(Measure {
        unmarked: ctor!(Unmarked { text: "four".into() }),
        job: ctor!(Job {})
    }));
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| measure.run()).join().unwrap()), 4);
    let job = Owned::upcast::<Job>(measure);
    assert_eq!(std::thread::spawn(move || job.run()).join().unwrap(), 4);
}
