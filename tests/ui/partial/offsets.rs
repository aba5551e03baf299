use vtable_rt::prelude::*;

#[class(unsafe(extern), size = 0x20)]
struct Actor {
    #[at(4)]
    on_the_vptr: u32,
    #[at(0x12)]
    misaligned: u32,
    #[at(0x10)]
    backwards: u64,
    #[at(0x20)]
    outside: u8,
}

#[methods]
impl Actor {
    #[virt(slot = 3)]
    fn hit(&self);
}

#[class(unsafe(extern), size = 0x10)]
struct Saveable {}

#[methods]
impl Saveable {
    #[virt(slot = 1)]
    fn save(&self);
}

#[class(unsafe(extern), size = 8)]
struct Tag {
    number: u64,
}

#[methods]
impl Tag {}

#[class(unsafe(extern), size = 0x2c)]
struct Overlapping {
    #[at(0)]
    #[base]
    saveable: Saveable,
    #[at(8)]
    #[base]
    tag: Tag,
}

#[methods]
impl Overlapping {}

#[class(unsafe(extern))]
struct WithoutItsFirstBase {
    #[at(0x10)]
    #[base]
    saveable: Saveable,
    #[at(0x24)]
    #[base]
    tag: Tag,
}

#[methods]
impl WithoutItsFirstBase {}

#[class(unsafe(extern))]
struct Unplaced {
    #[base]
    saveable: Saveable,
    revision: u32,
}

#[methods]
impl Unplaced {}

#[class]
struct Ours {
    #[at(8)]
    health: f32,
}

#[methods]
impl Ours {}

#[class(unsafe(extern), size = resolve(8), table = 0x1000)]
struct Misspelt {
    #[at = 8]
    health: f32,
}

#[methods]
impl Misspelt {}

fn main() {}
