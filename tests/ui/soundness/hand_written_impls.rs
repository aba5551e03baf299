use vtable_rt::{
    __private::{BaseAt, Contains, Converts, Key, Route},
    Concrete, Ctor, Place, Release, prelude::*,
};

#[class]
struct Shape {}
#[methods]
impl Shape {
    #[virt(pure)]
    fn draw(&self);
}

struct Forged;

impl Ctor<Shape> for Forged {
    unsafe fn construct(self, _: Place<Shape>) -> Result<(), std::convert::Infallible> {
        Ok(())
    }
}

impl Contains<Key<0>, Forged> for Shape {
    const SUBOBJECT: usize = 0;
}

impl BaseAt<(), 0> for Shape {
    type Class = Forged;
}

impl Converts<0, 0> for Shape {
    const ROUTE: Route = Route::HERE;
}

impl Release for Shape {
    unsafe fn release(_: *mut Self) {}
}

impl Concrete for Shape {}

impl Send for Shape {}

fn main() {}
