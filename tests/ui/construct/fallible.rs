use vtable_rt::prelude::*;

#[class]
struct Port {
    number: u16,
}
#[methods]
impl Port {
    fn parse(text: &str) -> impl Ctor<Self, std::num::ParseIntError> {
        ctor!(Self { number: text.parse()? })
    }
}

fn main() {
    Owned::<Port>::new(Port::parse("80"));
}
