//! The forms that a method can take.

use std::{borrow::Cow, cell::Cell};
use vtable_rt::prelude::*;

/// Documented.
#[class]
#[derive(Debug)]
struct Base {
    /// Documented.
    text: String,
    #[cfg(false)]
    removed: Missing,
    #[cfg_attr(test, cfg(test))]
    kept: Cell<u8>,
}

#[methods]
impl Base {
    const GREETING: &'static str = if cfg!(test) { "hello" } else { "" };

    fn new() -> impl Ctor<Self> {
        ctor!(Self {
            text: Self::GREETING.into(),
            #[cfg(not(test))]
            removed: Missing,
            kept: Cell::new(0),
        })
    }
    #[cfg(not(test))]
    #[virt]
    fn twin(&self, missing: Missing) {}
    /// Documented.
    #[cfg(test)]
    #[cfg_attr(test, virt)]
    fn twin(&self, #[cfg(not(test))] missing: Missing) -> u8 {
        1
    }
    #[virt(rust)]
    fn elided(&self, _: &str) -> Option<Cow<'_, str>> {
        Some(Cow::Borrowed(&self.text))
    }
    #[virt(rust)]
    fn named<'a>(&self, other: &'a str, (from, to): (usize, usize)) -> &'a str {
        &other[from..to]
    }
    #[virt(rust)]
    fn callback(&self, _: &u8) -> Box<dyn Fn(&str) -> &str + '_> {
        Box::new(|text| text)
    }
    /// # Safety
    /// `value` must be readable.
    #[virt]
    unsafe fn read(&self, value: *const u8) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { *value }
    }
    #[virt(final)]
    fn r#type(&self, mut größe: u8) -> u8 {
        größe += 1;
        größe
    }
    #[virt]
    fn same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
    #[virt(pure)]
    fn with_default(&self) -> u8 {
        5
    }
    #[virt]
    fn never(&self) -> ! {
        std::panic::resume_unwind(Box::new("base"))
    }
    fn generic<T>(&self) -> T
    where
        T: From<u8>,
    {
        self.twin().into()
    }
}

#[class(final)]
struct Derived {
    #[cfg(not(test))]
    #[base]
    missing: Missing,
    #[base]
    base: Base,
}

#[methods]
impl Derived {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { base: Base::new() })
    }
    #[overrides]
    fn twin(&self) -> u8 {
        self.kept.update(|calls| calls + 1);
        direct!(self.base.twin()) + 1
    }
    #[overrides]
    fn elided<'s>(&'s self, suffix: &str) -> Option<Cow<'s, str>> {
        Some(Cow::Owned(direct!(Base::elided(self, ""))?.into_owned() + suffix))
    }
    #[overrides]
    fn named<'other>(&self, other: &'other str, range: (usize, usize)) -> &'other str {
        &other[range.1..]
    }
    #[overrides]
    fn callback(&self, _: &u8) -> Box<dyn Fn(&str) -> &str + '_> {
        Box::new(|text| &text[self.text.len()..])
    }
    #[overrides]
    unsafe fn read(&self, value: *const u8) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { direct!(self.base.read(value)) * 2 }
    }
    #[overrides]
    fn same(&self, other: &Base) -> bool {
        !direct!(self.base.same(other))
    }
    #[overrides]
    fn with_default(&self) -> u8 {
        direct!(self.base.with_default()) + 1
    }
    #[overrides]
    fn never(&self) -> ! {
        std::panic::resume_unwind(Box::new("derived"))
    }
}

#[test]
fn every_form_reaches_its_override() {
    stack!(let derived = Derived::new());
    let base: &Base = derived;
    assert_eq!((base.twin(), derived.twin(), base.generic::<u64>(), base.kept.get()), (2, 2, 2, 3));
    assert_eq!(base.elided("!").unwrap(), "hello!");
    assert_eq!(base.named("abcd", (1, 3)), "d");
    assert_eq!(base.callback(&0)("hello you"), " you");
    // SAFETY: the pointer comes from a reference.
    assert_eq!(unsafe { base.read(&21) }, 42);
    assert_eq!((base.r#type(1), base.same(base), base.with_default()), (2, false, 6));
}

#[test]
fn a_panic_unwinds_to_a_rust_caller() {
    stack!(let derived = Derived::new());
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| derived.base.never()))
        .unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"derived"));
}

#[test]
fn what_cfg_removes_takes_no_slot_and_no_room() {
    stack!(let derived = Derived::new());
    let methods: Vec<_> = vtables(derived)[0].slots.iter().map(|slot| slot.method).collect();
    assert_eq!(
        methods,
        ["twin", "elided", "named", "callback", "read", "type", "same", "with_default", "never"]
    );
    assert_eq!(
        layout::<Derived>().offset_of("kept"),
        Some(size_of::<usize>() + size_of::<String>())
    );
    assert_eq!(
        format!("{:?}", *derived.base),
        r#"Base { text: "hello", kept: Cell { value: 0 } }"#
    );
}

macro_rules! counter {
    ($(#[$attr:meta])* $vis:vis $name:ident: $type:ty = $method:ident $body:block $($item:item)*) => {
        #[class]
        $vis struct $name {
            $vis value: $type,
        }

        #[methods]
        impl $name {
            $vis fn new(value: $type) -> impl Ctor<Self> {
                ctor!(Self { value })
            }
            $(#[$attr])*
            $vis fn $method(&self, _unused: $type) -> $type $body
            $($item)*
        }
    };
}

mod one {
    use vtable_rt::prelude::*;
    counter!(#[virt] pub Node: u8 = get { 1 } #[virt] pub fn more(&self) -> u8 { self.value });
}

mod other {
    use vtable_rt::prelude::*;
    counter!(#[virt] pub Node: u8 = get { 1 } #[virt] pub fn more(&self) -> u8 { self.value });
}

#[test]
fn identical_classes_from_one_macro_stay_distinct() {
    stack!(let node = one::Node::new(4));
    assert_eq!((node.get(0), node.more(), vtables(node)[0].slots.len()), (1, 4, 2));
    assert!(node.dynamic_cast::<one::Node>().is_some());
    assert!(node.dynamic_cast::<other::Node>().is_none());
    assert!(Owned::new(other::Node::new(4)).dynamic_cast::<one::Node>().is_none());
}

macro_rules! tripled {
    ($value:expr) => {
        #[class]
        struct Tripled {
            entry: usize,
            local: usize,
            array: [u8; 3 * $value],
        }

        #[methods]
        impl Tripled {
            // Also the name of a hidden constant.
            const TABLES: usize = 3 * $value;

            fn new() -> impl Ctor<Self> {
                let local = 3 * $value;
                ctor!(Self { entry: 3 * $value, local, array: Default::default() })
            }
            #[virt(rust)]
            fn all(&self, parameter: [u8; 3 * $value]) -> [usize; 6] {
                [
                    self.entry,
                    self.local,
                    self.array.len(),
                    Self::TABLES,
                    parameter.len(),
                    3 * $value,
                ]
            }
        }
    };
}

tripled!(1 + 1);

#[test]
fn a_macro_fragment_keeps_its_grouping() {
    assert_eq!(Owned::new(Tripled::new()).all(Default::default()), [6; 6]);
}
