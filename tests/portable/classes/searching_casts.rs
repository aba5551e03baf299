//! Casts whose first answer is remembered, and must suit every later object with the same table.

use std::{marker::PhantomData, ptr, sync::Barrier, thread};
use vtable_rt::prelude::*;

#[class]
struct Root {}

#[methods]
impl Root {
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn root(&self) {}
}

#[class]
struct Tagged<T: 'static> {
    #[base(virtual)]
    root: Root,
    tag: u8,
    kind: PhantomData<T>,
}

#[methods]
impl<T: 'static> Tagged<T> {}

/// Each level has the one below twice, by two virtual paths, and a `Part` on each of them.
macro_rules! diamonds {
    ($($whole:ident($left:ident, $right:ident): $below:ident [$($deeper:ident: $ctor:expr),*];)*) => {$(
        diamonds!(@side $left: $below [$($deeper: $ctor),*]);
        diamonds!(@side $right: $below [$($deeper: $ctor),*]);

        #[class]
        struct $whole {
            #[base]
            left: $left,
            #[base]
            right: $right,
        }

        #[methods]
        impl $whole {
            fn new() -> impl Ctor<Self> {
                ctor!(Self {
                    $(virtual $deeper: $ctor,)*
                    virtual $below: $below::new(),
                    left: $left::new(),
                    right: $right::new(),
                })
            }
        }
    )*};
    (@side $side:ident: $below:ident [$($deeper:ident: $ctor:expr),*]) => {
        #[class]
        struct $side {
            #[base(virtual)]
            below: $below,
            #[base]
            part: Part,
        }

        #[methods]
        impl $side {
            fn new() -> impl Ctor<Self> {
                ctor!(Self { $(virtual $deeper: $ctor,)* below: $below::new(), part: ctor!(Part {}) })
            }
        }
    };
}

#[class]
struct Part {}

#[methods]
impl Part {
    #[virt]
    fn part(&self) {}
}

#[class]
struct Ground {
    #[base]
    tagged: Tagged<u8>,
}

#[methods]
impl Ground {
    fn new() -> impl Ctor<Self> {
        let tagged = ctor!(Tagged<u8> { root: ctor!(Root {}), tag: 7, kind: PhantomData });
        ctor!(Self { virtual Root: ctor!(Root {}), tagged })
    }
}

diamonds! {
    One(OneLeft, OneRight): Ground [Root: ctor!(Root {})];
    Two(TwoLeft, TwoRight): One [Root: ctor!(Root {}), Ground: Ground::new()];
}

fn check(one: &One) {
    let root = one.upcast::<Root>();
    assert_eq!(root.dynamic_cast::<Tagged<u8>>().map(|it| it.tag), Some(7));
    assert!(root.dynamic_cast::<Tagged<i8>>().is_none());
    assert!(root.dynamic_cast::<Part>().is_none());
    for part in [&*one.left.part, &*one.right.part] {
        assert!(ptr::eq(part.dynamic_cast::<Part>().unwrap(), part));
        assert!(ptr::eq(part.dynamic_cast::<Tagged<u8>>().unwrap(), one.upcast()));
    }
    assert!(ptr::eq(one.left.dynamic_cast::<Part>().unwrap(), &*one.left.part));
}

#[test]
fn threads_that_ask_at_once_get_each_layout_s_own_answer() {
    let start = Barrier::new(4);
    let ask = || {
        stack!(let one = One::new());
        stack!(let two = Two::new());
        start.wait();
        for _ in 0..20 {
            check(one);
            check(two.upcast());
        }
    };
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(ask)));
}

/// Its virtual base moves in a subclass, while its second base keeps its table.
#[class]
struct Middle {
    #[base]
    front: Front,
    #[base]
    part: Part,
    #[base(virtual)]
    root: Root,
}

#[methods]
impl Middle {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { root: ctor!(Root {}), front: ctor!(Front {}), part: ctor!(Part {}) })
            .then(Self::check)
    }
    /// The override gives the virtual base a vtordisp in the Microsoft ABI.
    #[overrides]
    fn root(&self) {}
    #[overrides]
    fn drop(&self) {
        self.check();
    }
    fn check(&self) {
        assert!(ptr::eq(self.part.dynamic_cast::<Root>().unwrap(), &*self.root));
        assert!(ptr::eq(self.part.dynamic_cast::<Front>().unwrap(), &*self.front));
        assert!(ptr::eq(self.root.dynamic_cast::<Part>().unwrap(), &*self.part));
        assert!(ptr::eq(self.root.dynamic_cast::<Self>().unwrap(), self));
        assert!(self.part.dynamic_cast::<Moved>().is_none());
    }
}

#[class]
struct Front {}

#[methods]
impl Front {
    #[virt]
    fn front(&self) {}
}

#[class]
struct Moved {
    #[base]
    middle: Middle,
    room: [u64; 5],
}

#[methods]
impl Moved {}

#[test]
fn a_virtual_base_is_found_wherever_a_subclass_puts_it() {
    for _ in 0..3 {
        stack!(let _complete = Middle::new());
        stack!(let moved = ctor!(Moved { virtual Root: ctor!(Root {}), middle: Middle::new(), room: [0; _] }));
        assert!(ptr::eq(moved.middle.part.dynamic_cast::<Moved>().unwrap(), moved));
    }
}

/// In the Microsoft ABI, its only vptr is that of its virtual base.
#[class]
struct Face {
    #[base(virtual)]
    root: Root,
}

#[methods]
impl Face {}

#[class]
struct Wing {
    #[base]
    face: Face,
}

#[methods]
impl Wing {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { virtual Root: ctor!(Root {}), face: ctor!(Face { root: ctor!(Root {}) }) })
    }
}

#[class]
struct OtherWing {
    #[base]
    face: Face,
}

#[methods]
impl OtherWing {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { virtual Root: ctor!(Root {}), face: ctor!(Face { root: ctor!(Root {}) }) })
    }
}

#[class]
struct Wings {
    #[base]
    one: Wing,
    #[base]
    other: OtherWing,
}

#[methods]
impl Wings {}

#[test]
fn two_sources_that_share_a_vptr_get_their_own_answers() {
    stack!(let wings = ctor!(Wings { virtual Root: ctor!(Root {}), one: Wing::new(), other: OtherWing::new() }));
    for face in [&*wings.one.face, &*wings.other.face].repeat(2) {
        assert!(ptr::eq(face.dynamic_cast::<Face>().unwrap(), face));
        assert!(ptr::eq(face.dynamic_cast::<OtherWing>().unwrap(), &*wings.other));
    }
}
