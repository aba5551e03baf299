use vtable_rt::prelude::*;

#[class]
struct Text {
    #[base]
    string: String,
}
#[methods]
impl Text {
    #[virt]
    fn print(&self) {}
}

#[class]
struct Title {
    #[base]
    text: Text,
}
#[methods]
impl Title {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { text: ctor!(Text { string: String::new() }) })
    }
    #[overrides]
    fn print(&self) {
        direct!(self.text.print())
    }
}

fn main() {
    Owned::new(Title::new()).print();
}
