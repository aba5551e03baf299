use vtable_rt::prelude::*;

#[class]
struct Counter {
    count: u32,
}
#[methods]
impl Counter {
    #[virt]
    fn add(&mut self) {
        self.count += 1;
    }
    #[virt]
    fn finish(self) -> u32 {
        self.count
    }
    #[virt]
    fn boxed(self: Box<Self>) {}
    #[virt]
    fn typed(self: &mut Self) {}
    fn reset(&mut self) {
        self.count = 0;
    }
    #[virt]
    fn create() {}
    fn drop(&mut self) {}
}

#[class]
struct Double {
    #[base]
    counter: Counter,
}
#[methods]
impl Double {
    #[overrides]
    fn add(&self) {
        direct!(self.counter.add())
    }
}

fn main() {
    let double = Owned::new(ctor!(Double { counter: ctor!(Counter { count: 0 }) }));
    double.add();
    double.reset();
}
