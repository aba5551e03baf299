//! Derives from a class without RTTI. With an argument, its override panics under C++.

use vtable_rt::prelude::*;

unsafe extern "C-unwind" {
    safe fn walk(visitor: Owned<Visitor>, number: i32) -> i32;
}

#[class(unsafe(extern), struct, name = "Visitor")]
struct Visitor {}

#[methods]
impl Visitor {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    fn item(&self, number: i32) -> i32;
    #[virt]
    fn end(&self) -> i32;
}

#[class]
struct Doubler {
    #[base]
    visitor: Visitor,
}

#[methods]
impl Doubler {
    #[overrides]
    fn item(&self, number: i32) -> i32 {
        assert_eq!(number, 1, "too many");
        direct!(self.visitor.item(number)) * 2
    }
}

fn main() {
    let visitor = Owned::upcast::<Visitor>(Owned::new(ctor!(Doubler { visitor: Visitor::new() })));
    assert!(visitor.dynamic_cast::<Doubler>().is_some());
    print!("{}", walk(visitor, std::env::args().count() as i32));
}
