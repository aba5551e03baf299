use vtable_rt::prelude::*;

#[class(custom_copy)]
struct Token {
    id: u32,
}

#[methods]
impl Token {}

#[class(trivial_copy)]
struct Movable {}

#[methods]
impl Movable {}

#[class]
struct Shape {}

#[methods]
impl Shape {
    #[virt(pure)]
    fn area(&self) -> f64;
}

#[class(unsafe(extern), name = "Desk")]
struct Desk {}

#[methods]
impl Desk {
    #[virt]
    fn without_the_marker(&self, token: Token);
    #[virt]
    fn with_a_lifetime(&self, token: ByValue<'static, Token>);
    #[virt]
    fn fallible(&self) -> impl Ctor<Token, u8>;
    #[virt]
    fn of_an_abstract_class(&self, shape: ByValue<Shape>);
    #[method(static)]
    #[link_name = "not_static"]
    fn not_static(&self) -> impl Ctor<Self>;
}

fn main() {}
