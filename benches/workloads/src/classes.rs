//! The twin of `cpp/classes.h`. The two interfaces are C++'s; their subclasses are Rust's own.

use std::{ffi::c_long, marker::PhantomData};
use vtable_rt::prelude::*;

unsafe extern "C-unwind" {
    safe fn opaque(n: i32) -> i32;
}

#[derive(CppType, Clone, Copy)]
#[repr(C)]
pub struct Triple {
    x: c_long,
    pub y: c_long,
    z: c_long,
}

#[class(unsafe(extern), struct, name = "bench::First")]
pub struct First {}

#[methods]
impl First {
    #[virt]
    fn drop(&self) {}
    #[virt(pure, const)]
    pub fn first(&self, n: i32) -> i32;
    #[virt(pure, const)]
    pub fn triple(&self, n: c_long) -> Triple;
    #[virt(pure, const)]
    pub fn forward(&self, n: i32) -> i32;
}

#[class(unsafe(extern), struct, name = "bench::Second")]
pub struct Second {}

#[methods]
impl Second {
    #[virt]
    fn drop(&self) {}
    #[virt(pure, const)]
    pub fn second(&self, n: i32) -> i32;
}

#[class]
pub struct Level1 {
    #[base]
    base: First,
    pub value: i32,
}

#[methods]
impl Level1 {
    fn new(value: i32) -> impl Ctor<Self> {
        ctor!(Self { base: ctor!(First {}), value })
    }
    #[overrides]
    fn first(&self, n: i32) -> i32 {
        self.value + n
    }
    #[overrides]
    fn triple(&self, n: c_long) -> Triple {
        Triple { x: n, y: self.value.into(), z: n }
    }
    #[overrides]
    fn forward(&self, n: i32) -> i32 {
        opaque(self.value + n)
    }
}

macro_rules! levels {
    ($($class:ident: $base:ident),*) => {$(
        #[class]
        pub struct $class {
            #[base]
            base: $base,
            value: i32,
        }

        #[methods]
        impl $class {
            fn new(value: i32) -> impl Ctor<Self> {
                ctor!(Self { base: $base::new(value), value })
            }
        }
    )*};
}

levels!(Level2: Level1, Level3: Level2, Level4: Level3, Level5: Level4);
levels!(Level6: Level5, Level7: Level6, Level8: Level7);

macro_rules! joined {
    ($($class:ident: $base:ident),*) => {$(
        #[class]
        pub struct $class {
            #[base]
            base: $base,
            #[base]
            second: Second,
            value: i32,
        }

        #[methods]
        impl $class {
            fn new(value: i32) -> impl Ctor<Self> {
                ctor!(Self { base: $base::new(value), second: ctor!(Second {}), value })
            }
            #[overrides]
            pub fn second(&self, n: i32) -> i32 {
                self.value - n
            }
        }
    )*};
}

joined!(Joined2: Level1, Joined8: Level7);

#[class(final)]
pub struct Sealed {
    #[base]
    base: Level1,
}

#[methods]
impl Sealed {
    fn new(n: i32) -> impl Ctor<Self> {
        ctor!(Self { base: Level1::new(n) })
    }
    #[overrides]
    pub fn first(&self, n: i32) -> i32 {
        self.value * n
    }
}

macro_rules! sides {
    ($($class:ident),*) => {$(
        #[class]
        pub struct $class {
            #[base(virtual)]
            base: Level1,
            value: i32,
        }

        #[methods]
        impl $class {
            fn new(value: i32) -> impl Ctor<Self> {
                ctor!(Self { base: Level1::new(value), value })
            }
        }
    )*};
}

sides!(Left, Right);

#[class]
pub struct Diamond {
    #[base]
    left: Left,
    #[base]
    right: Right,
    #[base(virtual)]
    second: Second,
    value: i32,
}

#[methods]
impl Diamond {
    fn new(value: i32) -> impl Ctor<Self> {
        ctor!(Self {
            virtual Level1: Level1::new(value),
            second: ctor!(Second {}),
            left: Left::new(value),
            right: Right::new(value),
            value,
        })
    }
    #[overrides]
    fn first(&self, n: i32) -> i32 {
        self.value + n
    }
    #[overrides]
    fn second(&self, n: i32) -> i32 {
        self.value - n
    }
}

/// Has two of `Level1`.
#[class]
pub struct Twice {
    #[base]
    one: Joined2,
    #[base]
    other: Level2,
}

#[methods]
impl Twice {
    fn new(n: i32) -> impl Ctor<Self> {
        ctor!(Self { one: Joined2::new(n), other: Level2::new(n) })
    }
}

#[class]
pub struct Front {}

#[methods]
impl Front {
    #[virt]
    fn front(&self) {}
}

/// Its `First` has a table that says nothing of where the virtual base is.
#[class]
pub struct Aside {
    #[base]
    front: Front,
    #[base]
    level: Level1,
    #[base(virtual)]
    second: Second,
}

#[methods]
impl Aside {
    fn new(n: i32) -> impl Ctor<Self> {
        ctor!(Self { second: ctor!(Second {}), front: ctor!(Front {}), level: Level1::new(n) })
    }
    #[overrides]
    fn second(&self, n: i32) -> i32 {
        n
    }
}

#[class]
pub struct Tagged<Tag: 'static> {
    #[base]
    base: Level1,
    tag: PhantomData<Tag>,
}

#[methods]
impl<Tag: 'static> Tagged<Tag> {}

#[class]
pub struct Labelled {
    #[base]
    base: Tagged<u8>,
}

#[methods]
impl Labelled {
    fn new(n: i32) -> impl Ctor<Self> {
        ctor!(Self { base: ctor!(Tagged<u8> { base: Level1::new(n), tag: PhantomData }) })
    }
}

/// Its constructor and destructor need code to clean up after an exception.
#[class]
pub struct Busy {
    #[base]
    base: Level1,
    value: i32,
}

#[methods]
impl Busy {
    fn new(n: i32) -> impl Ctor<Self> {
        ctor!(Self { base: Level1::new(n), value: opaque(n) }).then(|this| _ = opaque(this.value))
    }
    #[overrides]
    fn drop(&self) {
        opaque(self.value);
    }
}

#[class(unsafe(extern), struct, name = "bench::Library")]
pub struct Library {
    #[base]
    base: First,
    value: i32,
}

#[methods]
impl Library {
    fn new() -> impl Ctor<Self>;
    #[overrides]
    fn first(&self, n: i32) -> i32;
    #[overrides]
    #[link_name = "_ZNK5bench7Library6tripleEl"]
    fn triple(&self, n: c_long) -> Triple;
    #[overrides]
    fn forward(&self, n: i32) -> i32;
}

#[class]
pub struct Heir {
    #[base]
    base: Library,
}

#[methods]
impl Heir {
    fn new(_: i32) -> impl Ctor<Self> {
        ctor!(Self { base: Library::new() })
    }
}

/// C++'s own `Level`s, as targets of casts.
macro_rules! cpp_levels {
    ($($class:ident: $name:literal),*) => {$(
        #[class(unsafe(extern), struct, name = $name)]
        pub struct $class {
            #[base]
            base: First,
            value: i32,
        }

        #[methods]
        impl $class {}
    )*};
}

cpp_levels!(CppLevel1: "bench::Level<1>", CppLevel4: "bench::Level<4>", CppLevel8: "bench::Level<8>");

#[class(unsafe(extern), struct, name = "bench::Right")]
pub struct CppRight {
    #[base(virtual)]
    base: CppLevel1,
    value: i32,
}

#[methods]
impl CppRight {}

macro_rules! factories {
    ($($name:ident: $class:ident),*) => {$(
        #[unsafe(no_mangle)]
        extern "C-unwind" fn $name(n: i32) -> Owned<First> {
            Owned::upcast(Owned::new($class::new(n)))
        }
    )*};
}

factories!(rust_depth_1: Level1, rust_depth_8: Level8, rust_busy: Busy, rust_heir: Heir);
factories!(rust_joined_2: Joined2, rust_joined_8: Joined8, rust_sealed: Sealed);
factories!(rust_diamond: Diamond, rust_labelled: Labelled, rust_aside: Aside);

#[unsafe(no_mangle)]
extern "C-unwind" fn rust_twice(n: i32) -> Owned<First> {
    Owned::upcast(Owned::upcast::<Level2>(Owned::new(Twice::new(n))))
}
