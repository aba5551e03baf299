use vtable_rt::prelude::*;

#[class]
struct Shape {}
#[methods]
impl Shape {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn area(&self) -> u32;
    fn label(&self) -> u32;
    #[link_name = "draw"]
    fn draw(&self) {}
    #[link_name = "fill"]
    fn fill(&self);
}

#[class(unsafe(extern))]
struct Listener {}
#[methods]
impl Listener {
    fn new() -> impl Ctor<Self>;
    fn stop(&self);
    #[link_name(start)]
    fn start(&self);
    #[virt(rust)]
    fn name(&self);
    #[virt]
    fn log(&self, format: *const u8, rest: ...);
}

#[class(unsafe(extern))]
struct Anonymous {}
#[methods]
impl Anonymous {
    #[virt]
    fn run(&self);
}

#[class]
struct Runner {
    #[base]
    anonymous: Anonymous,
}
#[methods]
impl Runner {}

#[class]
struct Sprinter {
    #[base]
    runner: Runner,
}
#[methods]
impl Sprinter {}

fn main() {
    Owned::new(Shape::new()).area();
}
