use vtable_rt::prelude::*;

#[class(unsafe(extern), slots = 10)]
struct Actor {}

#[methods]
impl Actor {
    #[virt(slot = 2)]
    fn drop(&self);
    #[virt(slot = 3)]
    fn in_the_destructor(&self);
    #[virt(slot = 7)]
    fn hit(&self);
    #[virt(slot = 6)]
    fn backwards(&self);
}

#[class(unsafe(extern), slots = 12)]
struct Foe {
    #[base]
    actor: Actor,
}

#[methods]
impl Foe {
    #[overrides(slot = 8)]
    fn hit(&self);
    #[virt(slot = 9)]
    fn in_the_base(&self);
    #[virt(slot = 12)]
    fn outside(&self);
}

#[class(unsafe(extern), partial)]
struct Saveable {}

#[methods]
impl Saveable {
    #[virt]
    fn save(&self);
    #[virt(slot = resolve("five"))]
    fn load(&self);
}

#[class(unsafe(extern), partial)]
struct Named {}

#[methods]
impl Named {
    #[virt]
    fn name(&self);
}

#[class(unsafe(extern))]
struct Titled {
    #[base]
    named: Named,
}

#[methods]
impl Titled {
    #[virt]
    fn title(&self);
}

#[class(unsafe(extern), slots = 4)]
struct Hero {
    #[at(0)]
    #[base]
    actor: Actor,
    #[at(0x40)]
    #[base]
    named: Named,
}

#[methods]
impl Hero {
    #[overrides]
    fn name(&self);
}

#[class(unsafe(extern), table = resolve(0x1000))]
struct Villain {
    #[at(0)]
    #[base]
    named: Named,
    #[at(0x40)]
    #[base]
    actor: Actor,
}

#[methods]
impl Villain {}

fn main() {}
