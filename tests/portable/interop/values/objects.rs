//! An object is built where it stays, and destroyed once by the side that the ABI names.

use crate::journal::{events, note};
use std::ptr;
use vtable_rt::{Either, prelude::*};

unsafe extern "C" {
    safe fn values_take(desk: &Desk);
    safe fn values_give(desk: &Desk);
    pub safe fn values_join(desk: &Desk, between: i32);
}

#[class(unsafe(extern), struct, trivial_copy, name = "values::Token")]
pub struct Token {
    id: usize,
}

#[methods]
impl Token {
    pub fn new(id: usize) -> impl Ctor<Self> {
        ctor!(Self { id })
    }
    fn drop(&self);
}

#[class(unsafe(extern), struct, custom_copy, name = "values::Anchor")]
pub struct Anchor {
    me: *const Self,
    pub id: i32,
}

#[methods]
impl Anchor {
    #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN6values6AnchorC1Ei")]
    #[cfg_attr(
        all(target_env = "msvc", target_arch = "x86"),
        link_name = "??0Anchor@values@@QAE@H@Z"
    )]
    #[cfg_attr(
        all(target_env = "msvc", not(target_arch = "x86")),
        link_name = "??0Anchor@values@@QEAA@H@Z"
    )]
    pub fn new(id: i32) -> impl Ctor<Self>;
    fn drop(&self);
}

#[class(unsafe(extern), struct, name = "values::Desk")]
pub struct Desk {}

#[methods]
impl Desk {
    pub fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    pub fn take(&self) -> impl Ctor<Token>;
    #[virt]
    pub fn give(&self, token: ByValue<Token>);
    #[virt]
    pub fn join(
        &self,
        left: ByValue<Anchor>,
        between: i32,
        right: ByValue<Anchor>,
    ) -> impl Ctor<Anchor>;
}

#[class]
pub struct Other {}

#[methods]
impl Other {
    #[virt]
    fn first(&self) {}
}

/// Its overrides are reached through thunks.
#[class]
pub struct Counter {
    #[base]
    other: Other,
    #[base]
    pub desk: Desk,
    next: usize,
}

#[methods]
impl Counter {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self { other: ctor!(Other {}), desk: Desk::new(), next: 60 })
    }
    #[overrides]
    fn take(&self) -> impl Ctor<Token> {
        Token::new(self.next)
    }
    #[overrides]
    fn give(&self, token: ByValue<Token>) {
        note(format!("Rust got {}", self.next + token.id));
    }
    #[overrides]
    pub fn join(
        &self,
        left: ByValue<Anchor>,
        between: i32,
        right: ByValue<Anchor>,
    ) -> impl Ctor<Anchor> {
        assert!(ptr::eq(left.me, &*left) && ptr::eq(right.me, &*right));
        match between {
            0 => Either::Left(Anchor::new(left.id + right.id)),
            _ => Either::Right(direct!(self.desk.join(
                Anchor::new(left.id + 4),
                between,
                Anchor::new(right.id + 4)
            ))),
        }
    }
}

#[class]
struct Heir {
    #[base]
    desk: Desk,
}

#[methods]
impl Heir {}

/// The events in a fixed order, since C++ leaves open that in which arguments die.
pub fn sorted(action: impl FnOnce()) -> Vec<String> {
    let mut events = events(action);
    events.sort();
    events
}

fn heir() -> Owned<Desk> {
    Owned::upcast(Owned::new(ctor!(Heir { desk: Desk::new() })))
}

fn counter() -> Owned<Desk> {
    Owned::upcast(Owned::new(Counter::new()))
}

#[test]
fn a_returned_token_is_destroyed_once() {
    for (desk, id) in [(Owned::new(Desk::new()), 6), (heir(), 6), (counter(), 60)] {
        let expected = [format!("took {id}"), format!("~Token {id}")];
        assert_eq!(events(|| values_take(&desk)), expected);
        let from_rust = events(|| {
            stack!(let token = desk.take());
            note(format!("took {}", token.id));
        });
        assert_eq!(from_rust, expected);
    }
}

#[test]
fn a_given_token_is_destroyed_once() {
    let desks =
        [(Owned::new(Desk::new()), "C++ got 7"), (heir(), "C++ got 7"), (counter(), "Rust got 67")];
    for (desk, got) in desks {
        assert_eq!(events(|| values_give(&desk)), [got, "~Token 7", "gave"]);
        assert_eq!(events(|| desk.give(Token::new(7))), [got, "~Token 7"]);
    }
}

#[test]
fn objects_never_move() {
    let cpp: &[&str] = &["joined 123", "~Anchor 1", "~Anchor 123", "~Anchor 3"];
    let rust: &[&str] =
        &["joined 527", "~Anchor 1", "~Anchor 3", "~Anchor 5", "~Anchor 527", "~Anchor 7"];
    for (desk, expected) in [(Owned::new(Desk::new()), cpp), (heir(), cpp), (counter(), rust)] {
        assert_eq!(sorted(|| values_join(&desk, 2)), expected);
        let from_rust = sorted(|| {
            let joined = Owned::new(desk.join(Anchor::new(1), 2, Anchor::new(3)));
            note(format!("joined {}", joined.id));
        });
        assert_eq!(from_rust, expected);
    }
}

#[test]
fn an_override_destroys_its_arguments_in_the_order_that_cpp_does() {
    let order = |desk: &Desk| events(|| values_join(desk, 0))[..2].to_vec();
    assert_eq!(order(&counter()), order(&heir()));
}

#[test]
fn direct_reaches_a_rust_body() {
    stack!(let counter = Counter::new());
    let seen = sorted(|| {
        stack!(let sum = direct!(counter.join(Anchor::new(1), 0, Anchor::new(3))));
        note(format!("sum {}", sum.id));
    });
    assert_eq!(seen, ["sum 4", "~Anchor 1", "~Anchor 3", "~Anchor 4"]);
}

#[test]
fn a_call_waits_until_its_result_has_a_place() {
    let desk = heir();
    assert!(events(|| drop(desk.join(Anchor::new(1), 2, Anchor::new(3)))).is_empty());
}

#[class(unsafe(extern), struct, name = "values::Clerk")]
struct Clerk {
    number: i32,
}

#[methods]
impl Clerk {
    #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN6values5ClerkC1ENS_6AnchorENS_5TokenE")]
    #[cfg_attr(
        all(target_env = "msvc", target_arch = "x86"),
        link_name = "??0Clerk@values@@QAE@UAnchor@1@UToken@1@@Z"
    )]
    #[cfg_attr(
        all(target_env = "msvc", not(target_arch = "x86")),
        link_name = "??0Clerk@values@@QEAA@UAnchor@1@UToken@1@@Z"
    )]
    fn new(badge: ByValue<Anchor>, key: ByValue<Token>) -> impl Ctor<Self>;
    #[link_name = "values_stamp"]
    fn stamp(&self, key: ByValue<Token>) -> impl Ctor<Anchor>;
    #[link_name = "values_issue"]
    fn issue(old: ByValue<Anchor>) -> impl Ctor<Anchor>;
    #[method(static)]
    #[link_name = "values_hire"]
    fn hire(number: i32) -> impl Ctor<Self>;
    fn drop(&self);
}

#[test]
fn constructors_and_other_members_take_and_return_objects() {
    let seen = sorted(|| {
        stack!(let clerk = Clerk::new(Clerk::issue(Anchor::new(1)), Token::new(3)));
        stack!(let stamp = clerk.stamp(Token::new(4)));
        assert_eq!((clerk.number, stamp.id), (23, 234));
    });
    assert_eq!(
        seen,
        ["~Anchor 1", "~Anchor 2", "~Anchor 234", "~Clerk 23", "~Token 3", "~Token 4"]
    );
    let hired = sorted(|| drop(Owned::new(Clerk::hire(5))));
    assert_eq!(hired, ["~Anchor 5", "~Clerk 50", "~Token 0"]);
}

#[class(custom_copy)]
struct Parcel<T> {
    contents: T,
}

#[methods]
impl<T> Parcel<T> {}

#[class]
struct Post<'a, T> {
    label: &'a T,
}

#[methods]
impl<'a, T: Clone> Post<'a, T> {
    fn new(label: &'a T) -> impl Ctor<Self> {
        ctor!(Self { label })
    }
    #[virt]
    fn swap(&self, parcel: ByValue<Parcel<T>>) -> impl Ctor<Parcel<T>> {
        ctor!(Parcel<T> { contents: parcel.contents.clone() })
    }
    #[virt(rust)]
    fn wrap(&self, text: &str, parcel: ByValue<Parcel<String>>) -> impl Ctor<Parcel<String>> {
        ctor!(Parcel<String> { contents: format!("{}{text}", parcel.contents) })
    }
    #[virt(final)]
    fn labelled(&self) -> impl Ctor<Parcel<&T>> {
        ctor!(Parcel<&T> { contents: self.label })
    }
}

#[test]
fn generic_rust_classes_cross_too() {
    let label = "label".to_owned();
    let parcel = |text: &'static str| ctor!(Parcel<String> { contents: text.into() });
    stack!(let post = Post::new(&label));
    stack!(let wrapped = post.wrap("b", post.swap(parcel("a"))));
    stack!(let labelled = post.labelled());
    assert_eq!((&*wrapped.contents, &**labelled.contents), ("ab", "label"));
}
