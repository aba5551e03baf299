//! What only Rust can do with virtual bases. `tests/conformance` compares the rest with C++.

use crate::log::{self, Noisy};
use std::{cell::Cell, panic::catch_unwind, ptr};
use vtable_rt::prelude::*;

#[class]
struct Core {
    value: Cell<i32>,
    noisy: Noisy,
}

#[methods]
impl Core {
    fn new(value: i32) -> impl Ctor<Self> {
        log::log(format!("argument {value}"));
        ctor!(Self { value: Cell::new(value), noisy: Noisy::new("core") })
    }
    #[virt]
    fn drop(&self) {}
    #[virt(rust)]
    fn name(&self) -> String {
        "core".into()
    }
}

#[class]
struct Left {
    #[base(virtual)]
    core: Core,
    noisy: Noisy,
}

#[methods]
impl Left {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { core: Core::new(1), noisy: Noisy::new("left") })
    }
    #[overrides]
    fn name(&self) -> String {
        format!("left of {}", direct!(self.core.name()))
    }
}

#[class]
struct Right {
    #[base(virtual)]
    core: Core,
    noisy: Noisy,
}

#[methods]
impl Right {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { core: Core::new(2), noisy: Noisy::new("right") }).then(Self::check_level)
    }
    #[overrides]
    fn drop(&self) {
        self.check_level();
    }
    /// Right overrides nothing, so on Microsoft's ABI no vtordisp helps these casts.
    fn check_level(&self) {
        assert!(ptr::eq(self.core.dynamic_cast::<Self>().unwrap(), self));
        assert!(self.core.dynamic_cast::<Both>().is_none());
        assert!(self.core.dynamic_cast::<Left>().is_none());
        assert_eq!(self.core.name(), "core");
        assert!(dump(&self.core).starts_with("Right at"));
    }
}

#[class]
struct Both {
    #[base]
    right: Right,
    #[base]
    left: Left,
    noisy: Noisy,
}

#[methods]
impl Both {
    fn new() -> impl Ctor<Self> {
        use Core as Renamed;
        ctor!(Self { noisy: Noisy::new("both"), virtual Renamed: Core::new(3), left: Left::new(), right: Right::new() })
    }
    fn failing() -> impl Ctor<Self, &'static str> {
        ctor!(Self { virtual Core: Core::new(3), right: Right::new(), left: Left::new(), noisy: Err("no")? })
    }
}

const BUILT: &str = "argument 3 +core +right +left +both";
const DESTROYED: &str = "-both -left -right -core";

#[test]
fn the_most_derived_class_alone_evaluates_builds_and_destroys_a_virtual_base() {
    let both = Owned::new(Both::new());
    assert_eq!(log::take(), BUILT);
    assert!(ptr::eq(&*both.left.core, &*both.right.core));
    assert_eq!((both.value.get(), both.right.name()), (3, "left of core".into()));
    drop(Owned::upcast::<Core>(both));
    assert_eq!(log::take(), DESTROYED);
}

#[test]
fn a_constructor_outside_the_block_may_name_the_virtual_base_last() {
    {
        stack!(let both = ctor!(Both { right: Right::new(), left: Left::new(), noisy: Noisy::new("both"), virtual Core: Core::new(3) }));
        assert_eq!(both.upcast::<Core>().value.get(), 3);
    }
    assert_eq!(log::take(), format!("{BUILT} {DESTROYED}"));
}

#[test]
fn a_failure_destroys_the_virtual_base_last() {
    assert!(Owned::try_new(Both::failing()).is_err());
    assert_eq!(log::take(), "argument 3 +core +right +left -left -right -core");
    assert!(catch_unwind(|| drop(Owned::new(Both::new().then(|_| panic!())))).is_err());
    assert_eq!(log::take(), format!("{BUILT} {DESTROYED}"));
}

#[class]
#[repr(align(64))]
struct Wide {
    bytes: [u8; 64],
}

#[methods]
impl Wide {}

#[class]
struct Narrow {
    #[base(virtual)]
    wide: Wide,
    small: u8,
}

#[methods]
impl Narrow {
    fn new(byte: u8) -> impl Ctor<Self> {
        ctor!(Self { wide: ctor!(Wide { bytes: [byte; 64] }), small: byte })
    }
}

#[class]
struct Holder {
    before: u8,
    first: Narrow,
    between: u8,
    last: Narrow,
}

#[methods]
impl Holder {}

#[test]
fn members_and_locals_have_aligned_room_for_their_virtual_bases() {
    stack!(let holder = ctor!(Holder { before: 1, first: Narrow::new(2), between: 3, last: Narrow::new(4) }));
    stack!(let local = Narrow::new(5));
    assert_eq!((holder.before, holder.between), (1, 3));
    for (narrow, byte) in [(&holder.first, 2), (&holder.last, 4), (local, 5)] {
        assert_eq!((narrow.small, narrow.bytes), (byte, [byte; 64]));
        assert_eq!(ptr::from_ref(&*narrow.wide).addr() % 64, 0);
    }
    assert_eq!(size_of::<Holder>(), layout::<Holder>().size());
}

#[class]
struct Tagged<const TAG: u8> {
    #[base(virtual)]
    core: Core,
}

#[methods]
impl<const TAG: u8> Tagged<TAG> {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { core: Core::new(0) }).then(|this| {
            let found = [
                this.core.dynamic_cast::<Tagged<1>>().is_some(),
                this.core.dynamic_cast::<Tagged<2>>().is_some(),
            ];
            assert_eq!(found, [TAG == 1, TAG == 2]);
        })
    }
}

#[class]
struct Borrower<'a> {
    #[base]
    one: Tagged<1>,
    #[base]
    two: Tagged<2>,
    name: &'a str,
}

#[methods]
impl Borrower<'_> {
    #[overrides]
    fn name(&self) -> String {
        self.name.into()
    }
}

#[test]
fn instances_of_a_generic_class_stay_apart_during_construction() {
    let name = &*String::from("borrowed");
    stack!(let object = ctor!(Borrower { virtual Core: Core::new(0), one: Tagged::new(), two: Tagged::new(), name }));
    let core = object.upcast::<Core>();
    assert_eq!(core.name(), "borrowed");
    assert!(ptr::eq(core.dynamic_cast::<Tagged<2>>().unwrap(), &*object.two));
}

#[cfg(not(target_env = "msvc"))]
#[test]
fn a_virtual_base_moves_with_a_type_argument() {
    #[class]
    struct Keeper<T: 'static> {
        #[base]
        left: Left,
        kept: T,
    }

    #[methods]
    impl<T: 'static> Keeper<T> {}

    fn check<T: Copy + PartialEq + 'static>(kept: T) {
        stack!(let keeper = ctor!(Keeper<T> { virtual Core: Core::new(9), left: Left::new(), kept }));
        let core = keeper.upcast::<Core>();
        assert_eq!((core.value.get(), core.name()), (9, "left of core".into()));
        assert!(core.dynamic_cast::<Keeper<T>>().unwrap().kept == kept);
        assert!(core.dynamic_cast::<Keeper<()>>().is_none());
    }
    check(1_u8);
    check([7_u128; 9]);
}
