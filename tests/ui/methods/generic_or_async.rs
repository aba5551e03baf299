use vtable_rt::prelude::*;

#[class]
struct Task {}
#[methods]
impl Task {
    #[virt]
    fn generic<T>(&self, _value: T) {}
    #[virt]
    fn opaque(&self, _value: impl Copy) {}
    #[virt]
    fn opaque_result(&self) -> impl Iterator<Item = u8> {
        0..1
    }
    #[virt]
    async fn run(&self) {}
    #[virt]
    fn bounded(&self)
    where
        u8: Copy,
    {
    }
    #[virt]
    extern "C" fn foreign(&self) {}
    #[virt]
    fn outlives<'a, 'b: 'a>(&'a self, _text: &'b u8) {}
}

#[class]
struct Job {
    #[base]
    task: Task,
}
#[methods]
impl Job {
    #[overrides]
    fn run(&self) {}
}

fn main() {
    Owned::new(ctor!(Task {})).generic(1);
}
