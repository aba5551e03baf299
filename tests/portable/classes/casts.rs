//! Casts among classes defined in Rust. The interop tests compare them with C++'s.

use crate::log::{log, take};
use std::ptr;
use vtable_rt::prelude::*;

macro_rules! classes {
    ($($name:ident($($field:ident: $base:ident),*);)*) => {$(
        #[class]
        struct $name {
            $(#[base] $field: $base,)*
            byte: u8,
        }

        #[methods]
        impl $name {
            fn new() -> impl Ctor<Self> {
                ctor!(Self { $($field: $base::new(),)* byte: 0 })
            }
        }
    )*};
}

#[class]
struct Top {}

#[methods]
impl Top {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {}).then(Self::report)
    }
    fn report(&self) {
        log(format!("{}", self.dynamic_cast::<Left>().is_some()));
    }
    #[virt]
    fn drop(&self) {
        self.report();
    }
}

#[class]
struct Side {}

#[methods]
impl Side {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn side(&self) {}
}

classes! {
    Plain();
    Left(top: Top);
    Right(top: Top);
    Diamond(plain: Plain, left: Left, right: Right, side: Side);
    Other(left: Left);
    Twice(diamond: Diamond, other: Other);
}

fn address<T>(found: Option<&T>) -> Option<usize> {
    found.map(|found| ptr::from_ref(found).addr())
}

#[test]
fn down_and_across_from_each_copy_of_a_repeated_base() {
    stack!(let diamond = Diamond::new());
    for top in [&*diamond.left.top, &*diamond.right.top] {
        assert_eq!(address(top.dynamic_cast::<Diamond>()), address(Some(diamond)));
        assert_eq!(address(top.dynamic_cast::<Right>()), address(Some(&*diamond.right)));
        assert_eq!(address(top.dynamic_cast::<Plain>()), address(Some(&*diamond.plain)));
        assert_eq!(address(top.dynamic_cast::<Top>()), address(Some(top)));
        assert!(top.dynamic_cast::<Twice>().is_none());
    }
    assert_eq!(address(diamond.right.dynamic_cast::<Top>()), address(Some(&*diamond.right.top)));
    assert!(diamond.side.dynamic_cast::<Top>().is_none());
    assert!(diamond.dynamic_cast::<Top>().is_none());
}

#[test]
fn a_repeated_target_is_found_only_around_the_source() {
    stack!(let twice = Twice::new());
    for left in [&*twice.diamond.left, &*twice.other.left] {
        assert_eq!(address(left.top.dynamic_cast::<Left>()), address(Some(left)));
    }
    assert!(twice.diamond.right.top.dynamic_cast::<Left>().is_none());
}

#[test]
fn a_cast_never_finds_a_level_that_is_not_alive() {
    let left = Owned::new(Left::new());
    left.report();
    drop(left);
    assert_eq!(take(), "false true false");
}

/// Declares a chain, and checks the cast from each class's `Side` to every class of the chain.
macro_rules! chain {
    ($($name:ident: $base:ident),*) => {
        classes!($($name(base: $base);)*);

        #[test]
        fn every_class_of_a_long_chain_finds_exactly_its_ancestors() {
            let casts = |side: &Side| [$(address(side.dynamic_cast::<$name>())),*];
            let mut depth = 0;
            $(
                let object = Owned::new($name::new());
                depth += 1;
                for (level, found) in casts(object.upcast()).into_iter().enumerate() {
                    assert_eq!(found, address(Some(&*object).filter(|_| level < depth)), "{depth} to {level}");
                }
            )*
        }
    };
}

chain!(
    C0: Side, C1: C0, C2: C1, C3: C2, C4: C3, C5: C4, C6: C5, C7: C6, C8: C7, C9: C8,
    C10: C9, C11: C10, C12: C11, C13: C12, C14: C13, C15: C14, C16: C15, C17: C16, C18: C17
);
