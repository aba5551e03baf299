//! Casts that a class's index cannot answer, which search the object and may be cached.

use std::{marker::PhantomData, ptr, sync::Barrier, thread};
use vtable_rt::prelude::*;

#[class]
struct Root {}

#[methods]
impl Root {
    #[virt]
    fn drop(&self) {}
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

#[class]
struct Ballast {
    bytes: [u8; 0x10000],
}

#[methods]
impl Ballast {
    #[virt]
    fn ballast(&self) {}
}

#[class]
struct Far {
    #[base]
    ballast: Ballast,
    #[base]
    part: Part,
}

#[methods]
impl Far {}

#[class]
struct Distant {
    #[base]
    root: Root,
    #[base(virtual)]
    far: Far,
}

#[methods]
impl Distant {}

#[test]
fn a_class_too_deep_in_a_virtual_base_for_the_index_is_found() {
    let ballast = ctor!(Ballast { bytes: [1; _] });
    let far = ctor!(Far { ballast, part: ctor!(Part {}) });
    let distant = Owned::new(ctor!(Distant { far, root: ctor!(Root {}) }));
    assert!(ptr::eq(distant.root.dynamic_cast::<Part>().unwrap(), &*distant.far.part));
    assert_eq!(distant.root.dynamic_cast::<Ballast>().unwrap().bytes[0xffff], 1);
}
