use std::marker::PhantomData;
use vtable_rt::prelude::*;

#[class]
struct Source<'a> {
    borrow: PhantomData<&'a ()>,
}

#[methods]
impl<'a> Source<'a> {
    #[virt(pure, rust)]
    fn get(&self) -> &'a str;
}

#[class]
struct Short<'a, 'b> {
    #[base]
    source: Source<'a>,
    text: &'b str,
}

#[methods]
impl<'b, 'a> Short<'b, 'a> {
    #[overrides]
    fn get(&self) -> &'a str {
        self.text
    }
}

fn main() {}
