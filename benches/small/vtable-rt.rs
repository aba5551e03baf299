use vtable_rt::prelude::*;

#[class(unsafe(extern), struct, name = "Listener")]
pub struct Listener {}

#[methods]
impl Listener {
    #[virt]
    fn drop(&self) {}
    #[virt(pure, const)]
    pub fn opened(&self, port: i32) -> i32;
}

#[class]
pub struct Server {
    #[base]
    listener: Listener,
    offset: i32,
}

#[methods]
impl Server {
    #[overrides]
    pub fn opened(&self, port: i32) -> i32 {
        port + self.offset
    }
}

pub fn serve(offset: i32) -> i32 {
    let server = Owned::new(ctor!(Server { listener: ctor!(Listener {}), offset }));
    server.listener.opened(80)
}
