//! Safe programs that try for undefined behaviour, and must run correctly.

use crate::log::{Noisy, take};
use std::{
    alloc::{Layout, alloc, dealloc},
    cell::Cell,
    future::{Future, pending},
    hint::black_box,
    panic::catch_unwind,
    ptr,
    task::{Context, Waker},
};
use vtable_rt::prelude::*;

#[class]
struct Node {}

#[methods]
impl Node {
    #[virt]
    fn drop(&self) {}
    #[virt]
    fn itself(&self) -> &Node {
        self
    }
    #[virt]
    fn number(&self) -> u8 {
        0
    }
    #[virt]
    fn lasting(&self, node: &'static Holder<u8>) -> &'static Node {
        node
    }
    #[virt]
    fn other<'b>(&self, view: &'b View<'b>) -> &'b Node {
        view
    }
}

#[class]
struct Holder<T: 'static> {
    #[base]
    node: Node,
    value: T,
}

#[methods]
impl<T: 'static> Holder<T> {
    fn new(value: T) -> impl Ctor<Self> {
        ctor!(Self { node: ctor!(Node {}), value })
    }
    #[overrides]
    fn number(&self) -> u8 {
        1
    }
}

/// Only a future can leak its locals, and it has to be pinned first.
#[test]
fn a_stack_object_in_a_future_is_destroyed_or_keeps_its_memory() {
    let mut future = Box::pin(async {
        stack!(let _object = Holder::new(Noisy::new("value")));
        pending::<()>().await;
    });
    assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    let moved = black_box(future);
    assert_eq!(take(), "+value");
    drop(moved);
    assert_eq!(take(), "-value");
}

#[test]
fn forgetting_the_reference_leaks_no_stack_object() {
    {
        stack!(let room = Holder::new(Noisy::new("value")));
        #[expect(forgetting_references)]
        std::mem::forget(room);
    }
    assert_eq!(take(), "+value -value");
}

/// An optimised build merges every function of these instances.
#[test]
fn instances_with_identical_code_stay_distinct() {
    type Any = for<'a> fn(&'a u8);
    type Static = fn(&'static u8);
    stack!(let byte = Holder::new(2_u8));
    stack!(let function = Holder::<Static>::new(|_| ()));
    let (byte, function): (&Node, &Node) = black_box((byte, function));
    assert_eq!(byte.dynamic_cast::<Holder<u8>>().map(|it| it.value), Some(2));
    assert!(byte.dynamic_cast::<Holder<bool>>().is_none());
    assert!(function.dynamic_cast::<Holder<Static>>().is_some());
    assert!(function.dynamic_cast::<Holder<Any>>().is_none());
}

macro_rules! namesake {
    ($module:ident $type:ty) => {
        mod $module {
            use super::*;

            #[class(name = "soundness::Namesake")]
            pub(super) struct Namesake {
                #[base]
                pub node: Node,
                pub value: $type,
            }

            #[methods]
            impl Namesake {}
        }
    };
}

namesake!(small u8);
namesake!(large [usize; 32]);

#[test]
fn two_classes_with_one_cpp_name_stay_distinct() {
    stack!(let object = ctor!(small::Namesake { node: ctor!(Node {}), value: 7 }));
    let node: &Node = black_box(object);
    assert_eq!(node.dynamic_cast::<small::Namesake>().map(|it| it.value), Some(7));
    assert_eq!(node.dynamic_cast::<large::Namesake>().map(|it| it.value), None);
}

#[class]
struct Label<'a, T> {
    #[base]
    node: Node,
    text: &'a str,
    value: &'a T,
}

#[methods]
impl<'a, T> Label<'a, T> {}

#[test]
fn an_entry_borrows_a_local_instead_of_taking_it() {
    let (text, pair) = (String::from("text"), (1, String::from("value")));
    stack!(let label = ctor!(Label<'_, String> { node: ctor!(Node {}), text: &text, value: &pair.1 }));
    assert!(ptr::eq(label.text, &*text) && ptr::eq(label.value, &pair.1));

    // The parameter itself dies before the constructor runs.
    fn reborrow<'a>(text: &'a String, pair: &'a (u8, u8)) -> impl Ctor<Label<'a, u8>> {
        #[allow(clippy::needless_borrow)]
        let label = ctor!(Label<'a, u8> { node: ctor!(Node {}), text: &text, value: &pair.1 });
        label
    }
    stack!(let label = reborrow(&text, &(1, 2)));
    assert_eq!((label.text, *label.value), ("text", 2));
}

#[class]
struct View<'a> {
    #[base]
    padding: Holder<u8>,
    text: &'a str,
}

#[methods]
impl<'a> View<'a> {}

#[class]
struct Window<'v, 'a> {
    #[base]
    node: Node,
    view: &'v View<'a>,
}

#[methods]
impl<'a> Window<'_, 'a> {
    #[overrides]
    fn itself(&self) -> &View<'a> {
        self.view
    }
    #[overrides]
    fn lasting(&self, node: &'static Holder<u8>) -> &'static Holder<u8> {
        node
    }
    #[overrides]
    fn other<'b>(&self, view: &'b View<'b>) -> &'b View<'b> {
        view
    }
}

#[class]
struct Blank {
    #[base]
    node: Node,
}

#[methods]
impl Blank {
    #[overrides(pure)]
    fn itself(&self) -> &View<'_>;
}

#[test]
fn a_covariant_result_may_borrow_where_its_base_does_not() {
    let text = String::from("text");
    stack!(let view = ctor!(View<'_> { padding: Holder::new(0), text: &text }));
    stack!(let window = ctor!(Window<'_, '_> { node: ctor!(Node {}), view }));
    assert_eq!((window.itself().text, window.node.itself().number()), ("text", 1));
}

/// Generated code calls methods of these names, and method lookup would prefer the trait's.
mod captured {
    use super::*;

    #[expect(dead_code, clippy::wrong_self_convention)]
    trait Capture: Sized {
        fn init(self) {}
        fn guard(self) {}
        fn is_wanted(self) {}
        fn as_ptr(self) {}
        fn as_mut_ptr(self) {}
    }

    impl<T> Capture for T {}

    #[class(custom_copy)]
    struct Token {
        #[base(virtual)]
        node: Node,
        value: Noisy,
    }

    #[methods]
    impl Token {
        #[virt]
        fn take(&self, _other: ByValue<Token>) {}
    }

    #[test]
    fn a_trait_in_scope_captures_no_call() {
        let token = |name| ctor!(Token { node: ctor!(Node {}), value: Noisy::new(name) });
        Owned::new(token("a")).take(token("b"));
        assert_eq!(take(), "+a +b -b -a");
    }
}

thread_local!(static BLOCKS: Cell<u8> = const { Cell::new(0) });

const BLOCK: Layout = Layout::new::<Wide>();

#[repr(align(64))]
struct Wide(#[expect(dead_code)] [u8; 256]);

/// Its objects are aligned to a word, and no more.
#[class]
struct Pooled {}

#[methods]
impl Pooled {
    unsafe fn operator_new(_size: usize) -> *mut u8 {
        BLOCKS.set(BLOCKS.get() + 1);
        // SAFETY: the block is not empty.
        unsafe { alloc(BLOCK) }.wrapping_add(size_of::<usize>())
    }
    unsafe fn operator_delete(memory: *mut u8) {
        BLOCKS.set(BLOCKS.get() - 1);
        // SAFETY: `operator_new` made it so.
        unsafe { dealloc(memory.wrapping_sub(size_of::<usize>()), BLOCK) }
    }
}

#[class]
#[repr(align(64))]
struct Aligned {
    #[base]
    pooled: Pooled,
}

#[methods]
impl Aligned {}

#[test]
fn a_subclass_refuses_misaligned_memory_from_an_inherited_operator() {
    drop(Owned::new(ctor!(Pooled {})));
    let failure = catch_unwind(|| drop(Owned::new(ctor!(Aligned { pooled: ctor!(Pooled {}) }))));
    let message = failure.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("`Aligned` does not align to 64 bytes"), "{message}");
    assert_eq!(BLOCKS.get(), 0);
}
