use vtable_rs::{vtable, VPtr};

#[vtable]
pub trait Listener {
    fn destroy(&mut self) {}
    fn delete(&mut self) {}
    fn opened(&self, port: i32) -> i32;
}

#[repr(C)]
pub struct Server {
    table: VPtr<dyn Listener, Self>,
    offset: i32,
}

impl Listener for Server {
    extern "C" fn opened(&self, port: i32) -> i32 {
        port + self.offset
    }
}

pub fn serve(offset: i32) -> i32 {
    let server = Box::new(Server { table: VPtr::default(), offset });
    (server.table.opened)(&server, 80)
}
