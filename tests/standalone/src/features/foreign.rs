//! Classes that C++ defines. Rust plays that part here.

use crate::runtime::{CppType, Ctor, class, ctor, layout, methods, stack};
use ::core::{assert_eq, cell::Cell, ffi::c_char, ptr};

/// The program's own class.
#[class(crate = crate::runtime)]
pub struct Original {
    health: Cell<u32>,
}

#[methods]
impl Original {
    #[virt]
    fn heal(&self) {
        self.health.set(100);
    }
    #[virt]
    fn hit(&self, damage: u32) -> u32 {
        self.health.get() - damage
    }
}

/// A part of [`Original`].
#[class(crate = crate::runtime, unsafe(extern), size = 16)]
pub struct Actor {
    /// What is left.
    #[at(8)]
    pub health: Cell<u32>,
}

#[methods]
impl Actor {
    /// What would be left.
    #[virt(slot = 1)]
    pub fn hit(&self, damage: u32) -> u32;
}

/// A class that is never called.
#[class(crate = crate::runtime, unsafe(extern), name = "game::Log")]
pub struct Log {}

#[methods]
impl Log {
    /// Makes one.
    pub fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    /// Prints.
    ///
    /// # Safety
    /// As for `printf`.
    #[virt]
    pub unsafe fn print(&self, format: *const c_char, _: ...);
    /// Writes what is buffered.
    #[link_name = "_ZN4game3Log5flushEv"]
    pub fn flush(&self);
    /// How many there are.
    #[method(data)]
    #[link_name = "_ZN4game3Log5countE"]
    #[must_use]
    pub fn count() -> *mut i32;
}

/// A plain struct with members in C++.
#[derive(CppType)]
#[cpp(crate = crate::runtime)]
#[repr(C)]
pub struct Point {
    /// Across.
    pub x: i32,
}

#[methods(unsafe(extern), crate = crate::runtime)]
impl Point {
    /// Makes one.
    #[method(constructor)]
    #[link_name = "_ZN5PointC1Ev"]
    #[must_use]
    pub fn origin() -> Self;
    /// Moves it.
    #[link_name = "_ZN5Point5shiftEi"]
    pub fn shift(&mut self, by: i32);
}

/// What is found at run time.
#[cfg(feature = "std")]
pub mod resolved {
    use crate::runtime::{Ctor, class, ctor, direct, find_table, methods};
    use ::core::option::Option::None;

    /// A class that is not in the process.
    #[class(
        crate = crate::runtime, unsafe(extern), name = "game::Foe", size = 32, slots = resolve(9_usize),
        table = resolve(find_table("game::Foe", 0)),
    )]
    pub struct Foe {}

    #[methods]
    impl Foe {
        /// Makes one.
        #[method(address = resolve(None::<usize>))]
        pub fn new() -> impl Ctor<Self>;
        #[virt(slot = 0)]
        fn drop(&self);
        /// Hurts it.
        #[virt(slot = resolve(5_usize))]
        pub fn r#move(&self, steps: u32) -> bool;
    }

    /// Its subclass.
    #[class(crate = crate::runtime)]
    pub struct Boss {
        #[base]
        foe: Foe,
    }

    #[methods]
    impl Boss {
        /// Makes one.
        pub fn new() -> impl Ctor<Self> {
            ctor!(Self { foe: Foe::new() })
        }
        #[overrides]
        fn r#move(&self, steps: u32) -> bool {
            direct!(self.foe.r#move(steps / 2))
        }
    }
}

pub(super) fn check() {
    stack!(let original = ctor!(Original { health: Cell::new(10) }));
    assert_eq!(layout::<Actor>().size(), layout::<Original>().size());
    // SAFETY: `Actor` declares a part of `Original`.
    let actor = unsafe { &*ptr::from_ref(original).cast::<Actor>() };
    assert_eq!((actor.hit(3), actor.health.get()), (7, 10));

    #[cfg(feature = "std")]
    ::core::assert!(crate::runtime::resolve::<resolved::Boss>().is_err());
}
