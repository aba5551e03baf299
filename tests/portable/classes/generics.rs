//! Classes with type, constant and lifetime parameters.

use std::{cell::RefCell, fmt::Display, marker::PhantomData};
use vtable_rt::prelude::*;

#[class]
struct Show {}

#[methods]
impl Show {
    fn new() -> impl Ctor<Self> {
        ctor!(Self {})
    }
    #[virt]
    fn drop(&self) {}
    #[virt(pure, rust)]
    fn show(&self) -> String;
}

#[class]
struct Holder<T: 'static, const TIMES: usize = 1> {
    #[base]
    base: Show,
    small: u8,
    value: T,
}

#[methods]
impl<T: Display + 'static, const TIMES: usize> Holder<T, TIMES> {
    fn new(value: T) -> impl Ctor<Self> {
        ctor!(Self { base: Show::new(), small: 1, value })
    }
    #[overrides]
    fn show(&self) -> String {
        self.value.to_string().repeat(TIMES)
    }
    #[virt(rust)]
    fn get(&self) -> &T {
        &self.value
    }
}

#[test]
fn each_instance_has_its_own_tables_and_identity() {
    let number = Owned::upcast::<Show>(Owned::new(Holder::<u128, 2>::new(7)));
    let text = Owned::upcast::<Show>(Owned::new(Holder::<String>::new("x".into())));
    assert_eq!([number.show(), text.show()], ["77", "x"]);
    assert_eq!(number.dynamic_cast::<Holder<u128, 2>>().map(Holder::get), Some(&7));
    assert!(number.dynamic_cast::<Holder<u128, 3>>().is_none());
    assert!(number.dynamic_cast::<Holder<i128, 2>>().is_none());
    assert!(text.dynamic_cast::<Holder<&'static str>>().is_none());
}

#[class]
struct Pair {
    #[base]
    byte: Holder<u8>,
    #[base]
    letter: Holder<char>,
}

#[methods]
impl Pair {}

#[class]
struct Louder {
    #[base]
    byte: Holder<u8>,
}

#[methods]
impl Louder {
    #[overrides]
    fn get(&self) -> &u8 {
        &self.small
    }
}

#[test]
fn instances_are_separate_bases() {
    stack!(let pair = ctor!(Pair { byte: Holder::new(1), letter: Holder::new('a') }));
    assert_eq!(pair.upcast::<Holder<char>>().show(), "a");
    let through_byte: &Show = &pair.byte;
    assert_eq!(through_byte.dynamic_cast::<Holder<char>>().map(Holder::get), Some(&'a'));
    assert!(through_byte.dynamic_cast::<Holder<i8>>().is_none());

    stack!(let louder = ctor!(Louder { byte: Holder::new(9) }));
    assert_eq!(louder.upcast::<Show>().dynamic_cast::<Holder<u8>>().map(Holder::get), Some(&1));
    assert!(louder.upcast::<Show>().dynamic_cast::<Holder<char>>().is_none());
}

#[class]
struct Collector<'a> {
    #[base]
    base: Show,
    words: &'a RefCell<Vec<&'a str>>,
}

#[methods]
impl<'a> Collector<'a> {
    #[overrides]
    fn show(&self) -> String {
        self.words.borrow().join(" ")
    }
    #[virt(rust)]
    fn add(&self, word: &'a str) {
        self.words.borrow_mut().push(word);
    }
}

#[class]
struct Filter<'a, F, Tag> {
    #[base]
    collector: Collector<'a>,
    tag: PhantomData<Tag>,
    keep: F,
}

#[methods]
impl<'a, F, Tag> Filter<'a, F, Tag>
where
    F: Fn(&str) -> bool,
{
    fn new(words: &'a RefCell<Vec<&'a str>>, keep: F) -> impl Ctor<Self> {
        ctor!(Self {
            collector: ctor!(Collector { base: Show::new(), words }),
            tag: PhantomData,
            keep
        })
    }
    #[overrides]
    fn add(&self, word: &'a str) {
        if (self.keep)(word) {
            direct!(self.collector.add(word));
        }
    }
}

#[class]
struct Quoted<'text, T> {
    #[base]
    base: Show,
    text: &'text T,
}

#[methods]
impl<U: Display> Quoted<'_, U> {
    #[overrides]
    fn show(&self) -> String {
        format!("'{}'", self.text)
    }
    fn copy(&self) -> Owned<Self> {
        let text = self.text;
        Owned::new(ctor!(Quoted { text, base: Show::new() }))
    }
}

#[test]
fn a_block_may_rename_and_elide_parameters() {
    stack!(let quoted = ctor!(Quoted<u8> { base: Show::new(), text: &5 }));
    assert_eq!(quoted.copy().base.show(), "'5'");
}

#[test]
fn classes_and_their_bases_may_borrow() {
    let (text, shortest) = (String::from("a bb ccc"), 2);
    let words = RefCell::default();
    let filter = Owned::new(Filter::<_, ()>::new(&words, |word| word.len() >= shortest));
    text.split(' ').for_each(|word| filter.upcast::<Collector<'_>>().add(word));
    assert_eq!(filter.upcast::<Show>().show(), "bb ccc");
    assert!(filter.upcast::<Show>().dynamic_cast::<Pair>().is_none());
}
