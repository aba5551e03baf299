use vtable_rt::prelude::*;

#[class]
struct Source<'a> {
    text: &'a str,
}
#[methods]
impl<'a> Source<'a> {
    #[virt]
    fn drop(&self) {}
}

#[class]
struct Left<'a> {
    #[base(virtual)]
    source: Source<'a>,
}
#[methods]
impl<'a> Left<'a> {}

#[class]
struct Fixed {
    #[base(virtual)]
    source: Source<'static>,
}
#[methods]
impl Fixed {}

// One shared base cannot have both lifetimes.
#[class]
struct Diamond<'a> {
    #[base]
    left: Left<'a>,
    #[base]
    fixed: Fixed,
}
#[methods]
impl<'a> Diamond<'a> {}

fn up<'a>(left: &'a Left<'a>) -> &'a Source<'static> {
    left.upcast::<Source<'static>>()
}

fn down(source: &Source<'static>) -> Option<&'static Fixed> {
    source.dynamic_cast::<Fixed>()
}

thread_local!(static KEPT: std::cell::Cell<Option<&'static Dying>> = const { std::cell::Cell::new(None) });

#[class]
struct Dying {}
#[methods]
impl Dying {
    fn drop(&self) {
        KEPT.set(Some(self));
    }
}

fn main() {}
