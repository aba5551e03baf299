use vtable_rt::prelude::*;

struct Plain {
    id: u32,
}

#[class]
struct Named {}
#[methods]
impl Named {
    #[virt]
    fn name(&self) {}
}

#[class]
struct Square {
    #[base]
    named: Named,
    #[base]
    plain: Plain,
}
#[methods]
impl Square {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { named: ctor!(Named {}), plain: Plain { id: 1 } })
    }
    #[overrides]
    fn name(&self) {
        direct!(self.named.name())
    }
    #[overrides]
    fn area(&self) -> u32 {
        self.plain.id
    }
}

fn main() {
    Owned::new(Square::new()).upcast::<Named>().name();
}
