//! Covariant results as Rust sees them. `tests/conformance` compares their slots with C++.

use std::ptr;
use vtable_rt::prelude::*;

#[class]
struct Padding {
    byte: u8,
}

#[methods]
impl Padding {
    #[virt]
    fn pad(&self) {}
}

struct Plain(u8);
type Alias = Plain;

#[class]
struct Node {}

#[methods]
impl Node {
    #[virt]
    fn itself(&self) -> &Self {
        self
    }
    #[virt]
    fn maybe(&self, is_null: bool) -> *const Node {
        if is_null { ptr::null() } else { self }
    }
    #[virt]
    fn plain(&self) -> &Plain {
        &Plain(1)
    }
}

macro_rules! covariant {
    ($class:ident { $($bases:tt)* }) => {
        #[class]
        struct $class { $($bases)* }

        #[methods]
        impl $class {
            #[overrides]
            fn itself(&self) -> &Self {
                self
            }
            #[overrides]
            fn maybe(&self, is_null: bool) -> *const $class {
                if is_null { ptr::null() } else { self }
            }
            #[overrides]
            fn plain(&self) -> &Alias {
                &Plain(2)
            }
        }
    };
}

covariant!(First {
    #[base]
    node: Node
});
covariant!(Second {
    #[base]
    padding: Padding,
    #[base]
    first: First
});
covariant!(Shared {
    #[base]
    padding: Padding,
    #[base(virtual)]
    first: First
});

#[class]
struct Generic<T> {
    #[base]
    second: Second,
    value: T,
}

#[methods]
impl<T> Generic<T> {
    #[overrides]
    fn itself(&self) -> &Second {
        &self.second
    }
}

fn first() -> impl Ctor<First> {
    ctor!(First { node: ctor!(Node {}) })
}

fn second() -> impl Ctor<Second> {
    ctor!(Second { padding: ctor!(Padding { byte: 0 }), first: first() })
}

#[track_caller]
fn check(first: &First) {
    assert!(ptr::eq(first.itself(), first) && ptr::eq(first.maybe(false), first));
    let node = &*first.node;
    assert!(ptr::eq(node.itself(), node) && ptr::eq(node.maybe(false), node));
    assert!(first.maybe(true).is_null() && node.maybe(true).is_null());
    assert_eq!(node.plain().0, 2);
}

#[test]
fn each_base_gets_its_own_type_and_null_stays_null() {
    check(&Owned::new(first()));
    let second = Owned::new(second());
    assert!(ptr::eq(second.itself(), &*second) && second.byte == 0);
    check(&second.first);
    stack!(let shared = ctor!(Shared { first: first(), padding: ctor!(Padding { byte: 0 }) }));
    assert!(ptr::eq(shared.maybe(false), shared));
    check(&shared.first);
}

#[test]
fn a_generic_class_overrides_a_covariant_method() {
    stack!(let generic = ctor!(Generic<u64> { second: second(), value: 5 }));
    assert_eq!(generic.value, 5);
    check(&generic.first);
}

#[test]
fn a_result_that_needs_no_adjustment_adds_no_slot() {
    let slots = |node: &Node| vtables(node)[0].slots.len();
    assert_eq!(slots(&Owned::new(first())), slots(&Owned::new(ctor!(Node {}))));
}
