//! The standard types against the library that the tests' C++ is compiled with.

use crate::journal::{events, note};
use std::ffi::c_char;
#[cfg(libcxx)]
use vtable_rt::libcxx::*;
#[cfg(not(libcxx))]
use vtable_rt::libstdcxx::*;
use vtable_rt::{Either, prelude::*};

unsafe extern "C" {
    safe fn values_shop_size() -> usize;
    fn values_sign_is(shop: &Shop, text: *const c_char) -> bool;
    safe fn values_visit(shop: &Shop, length: usize);
    safe fn values_watch(shop: &Shop);
}

#[class(unsafe(extern), struct, name = "values::Part")]
struct Part {
    id: i32,
}

#[methods]
impl Part {
    #[link_name = "_ZN6values4PartC2Ei"]
    fn new(id: i32) -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
}

fn part(id: i32) -> Owned<Part> {
    Owned::new(Part::new(id))
}

#[class(unsafe(extern), struct, name = "values::Shop")]
struct Shop {
    flag: u8,
    sign: CppStringCell,
    spare: UniquePtr<Part>,
    display: SharedPtr<Part>,
    motto: StringView<'static>,
    last: i32,
}

#[methods]
impl Shop {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    fn echo(&self, text: ByValue<CppString>, suffix: StringView<'_>) -> impl Ctor<CppString>;
    #[virt]
    fn tail<'a>(&self, text: &'a CppString) -> StringView<'a>;
    #[virt]
    fn extend(&self, text: &CppStringCell);
    #[virt]
    fn trade(&self, old: ByValue<UniquePtr<Part>>) -> impl Ctor<UniquePtr<Part>>;
    #[virt]
    fn keep(&self, part: ByValue<SharedPtr<Part>>) -> impl Ctor<SharedPtr<Part>>;
}

/// Does in Rust what `Shop` does in C++, except that it has nothing on display.
#[class]
struct Stall {
    #[base]
    shop: Shop,
}

#[methods]
impl Stall {
    #[overrides]
    fn echo(&self, text: ByValue<CppString>, suffix: StringView<'_>) -> impl Ctor<CppString> {
        CppString::new([text.as_bytes(), suffix.as_bytes()].concat())
    }
    #[overrides]
    fn tail<'a>(&self, text: &'a CppString) -> StringView<'a> {
        StringView::new(text.as_bytes().get(1..).unwrap_or_default())
    }
    #[overrides]
    fn extend(&self, text: &CppStringCell) {
        text.append(text.to_vec());
    }
    #[overrides]
    fn trade(&self, old: ByValue<UniquePtr<Part>>) -> impl Ctor<UniquePtr<Part>> {
        UniquePtr::new(old.get().map(|old| part(old.id + 1)))
    }
    #[overrides]
    fn keep(&self, given: ByValue<SharedPtr<Part>>) -> impl Ctor<SharedPtr<Part>> {
        match given.get() {
            Some(_) => Either::Left(given),
            None => Either::Right(SharedPtr::new(part(30))),
        }
    }
}

/// Moves each argument on to C++.
#[class]
struct Agent {
    #[base]
    shop: Shop,
}

#[methods]
impl Agent {
    #[overrides]
    fn echo(&self, text: ByValue<CppString>, suffix: StringView<'_>) -> impl Ctor<CppString> {
        direct!(self.shop.echo(text, suffix))
    }
    #[overrides]
    fn trade(&self, old: ByValue<UniquePtr<Part>>) -> impl Ctor<UniquePtr<Part>> {
        direct!(self.shop.trade(old))
    }
    #[overrides]
    fn keep(&self, part: ByValue<SharedPtr<Part>>) -> impl Ctor<SharedPtr<Part>> {
        direct!(self.shop.keep(part))
    }
}

fn shops() -> [Owned<Shop>; 3] {
    [
        Owned::new(Shop::new()),
        Owned::upcast(Owned::new(ctor!(Stall { shop: Shop::new() }))),
        Owned::upcast(Owned::new(ctor!(Agent { shop: Shop::new() }))),
    ]
}

/// What `values_visit` does.
fn visit(shop: &Shop, length: usize) {
    stack!(let text = CppString::new("x".repeat(length)));
    note(Owned::new(shop.echo(CppString::new(text), StringView::new("!"))).to_string());
    note(shop.tail(text).to_string());
    stack!(let cell = CppStringCell::new(text));
    shop.extend(cell);
    note(String::from_utf8(cell.to_vec()).unwrap());
    let traded = UniquePtr::into_owned(shop.trade(UniquePtr::new(part(10))));
    note(format!("traded {}", traded.unwrap().id));
    stack!(let kept = shop.keep(SharedPtr::new(part(20))));
    note(format!("owners {}", kept.use_count()));
}

#[test]
fn either_language_on_either_side_does_what_cpp_alone_does() {
    let shops = shops();
    // Each library keeps short strings inside the object, up to a length of its own.
    for length in 0..40 {
        let expected = super::objects::sorted(|| values_visit(&shops[0], length));
        assert_eq!(expected.len(), 8, "{expected:?}");
        for shop in &shops {
            assert_eq!(super::objects::sorted(|| values_visit(shop, length)), expected);
            assert_eq!(super::objects::sorted(|| visit(shop, length)), expected);
        }
    }
}

#[test]
fn they_are_fields() {
    assert_eq!(layout::<Shop>().size(), values_shop_size());
    stack!(let shop = Shop::new());
    assert_eq!((shop.flag, shop.motto.as_bytes(), shop.last), (b'f', &b"motto"[..], 77));
    assert_eq!((shop.spare.get().unwrap().id, shop.display.get().unwrap().id), (1, 2));
    assert_eq!(shop.sign.to_vec(), b"a sign that is too long to be a short string");
    shop.sign.set("closed");
    // SAFETY: a C string.
    assert!(unsafe { values_sign_is(shop, c"closed".as_ptr()) });
}

#[test]
fn a_field_takes_a_new_pointer_that_cpp_then_frees() {
    let shop = Owned::new(Shop::new());
    // SAFETY: nothing borrows the parts.
    let spare =
        |new: Option<Owned<Part>>| events(|| unsafe { shop.spare.set(UniquePtr::new(new)) });
    assert_eq!([spare(None), spare(Some(part(4)))].concat(), ["~Part 1"]);
    // SAFETY: likewise.
    assert_eq!(events(|| unsafe { shop.display.set(SharedPtr::new(part(5))) }), ["~Part 2"]);
    // SAFETY: likewise.
    assert!(events(|| unsafe { shop.display.set(shop.display.share()) }).is_empty());
    assert_eq!(shop.display.use_count(), 1);
    assert_eq!(events(|| drop(shop)), ["~Part 5", "~Part 4"]);
}

#[class]
struct Node {
    name: CppString,
    part: SharedPtr<Part>,
    next: UniquePtr<Part>,
}

#[methods]
impl Node {}

#[test]
fn rust_can_be_the_last_owner_of_what_cpp_shared() {
    let shop = Owned::new(Shop::new());
    let (part, next) = (shop.keep(SharedPtr::null()), UniquePtr::new(part(3)));
    let node = Owned::new(ctor!(Node { name: CppString::new([0xff, 0, b'a']), part, next }));
    assert_eq!(node.part.use_count(), 2);
    assert_eq!(Owned::new(node.part.share()).use_count(), 3);
    assert_eq!(events(|| drop(shop)), ["~Part 1"]);
    assert_eq!(format!("{:?} {}", node.name, node.name), "\"\\xff\\x00a\" \u{fffd}\0a");
    assert!(node.name.to_str().is_err() && node.next.get().is_some());
    assert_eq!(events(|| drop(node)), ["~Part 3", "~Part 2"]);
}

#[test]
fn cpp_can_watch_what_rust_shared() {
    stack!(let stall = ctor!(Stall { shop: Shop::new() }));
    assert_eq!(events(|| values_watch(stall)), ["locked 30", "deleter 0", "~Part 30", "expired 1"]);
}

#[test]
fn null_pointers_cross() {
    for shop in shops() {
        assert!(UniquePtr::into_owned(shop.trade(UniquePtr::new(None))).is_none());
    }
    stack!(let null = SharedPtr::<Part>::null());
    stack!(let copy = null.share());
    assert!(copy.get().is_none() && copy.use_count() == 0);
}

#[test]
fn a_string_follows_a_vec_through_random_changes() {
    stack!(let shop = Shop::new());
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model = Vec::new();
        stack!(let string = CppStringCell::new(""));
        for _ in 0..20 {
            let bytes: Vec<_> = (0..random.usize(..30)).map(|_| random.u8(..)).collect();
            match random.u8(..3) {
                0 => (string.set(&bytes), model = bytes),
                1 => (string.append(&bytes), model.extend(bytes)),
                _ => (shop.extend(string), model = model.repeat(2)),
            };
            assert_eq!(
                (string.to_vec(), string.len()),
                (model.clone(), model.len()),
                "seed {seed}"
            );
        }
    }
}
