use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt]
    fn drop(&self) {}
}

#[class]
struct Label<'a> {
    #[base]
    shape: Shape,
    text: &'a str,
}
#[methods]
impl<'a> Label<'a> {}

#[class]
struct Alone<'a> {
    text: &'a str,
}
#[methods]
impl<'a> Alone<'a> {}

fn forget_the_borrow<'a>(label: Owned<Label<'a>>) -> Owned<Shape> {
    Owned::upcast::<Shape>(label)
}

// A subclass may hold a `Cell<&'a str>`, so a class cannot be covariant.
fn shorten<'short, 'long: 'short>(alone: &'short Alone<'long>) -> &'short Alone<'short> {
    alone
}

fn outlive_the_text() {
    let _alone;
    let text = String::new();
    let borrowed = text.as_str();
    _alone = Owned::new(ctor!(Alone { text: borrowed }));
}

fn main() {}
