use vtable_rt::{
    __private::{Dying, Field, Guard, Level, Member, Stack},
    Constructor, Place,
    prelude::*,
};

#[class]
struct Shape {
    name: String,
}
#[methods]
impl Shape {
    fn drop(&self) {}
}

fn write_through_a_kept_place(place: Place<Shape>) {
    let _ = place.start::<()>();
}

fn claim_success() -> impl Ctor<Shape> {
    Constructor::new(|place: Place<Shape>| Ok(place.finished()))
}

fn drop_a_field(name: *mut String) {
    drop(Guard::new(Member(Field(name), Level::COMPLETE).place().life));
}

fn move_a_stack_object() -> Stack<Shape> {
    Stack::new()
}

fn forge_a_level() -> Level {
    Level::detached::<Shape>(1)
}

fn forge_an_argument(shape: &std::ptr::NonNull<Shape>) -> ByValue<'_, Shape> {
    ByValue::__of(shape)
}

fn destroy_twice(shape: &Shape) {
    shape.destructor_body(Dying(()));
}

fn fill_the_padding() -> impl Ctor<Shape> {
    ctor!(Shape { name: String::new(), __gap1: loop {} })
}

fn main() {}
