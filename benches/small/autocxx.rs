use autocxx::{prelude::*, subclass::prelude::*};

include_cpp! {
    #include "listener.h"
    safety!(unsafe_ffi)
    subclass!("Listener", Server)
}

#[subclass]
#[derive(Default)]
pub struct Server {
    offset: i32,
}

impl ffi::Listener_methods for Server {
    fn opened(&self, port: c_int) -> c_int {
        c_int(port.0 + self.offset)
    }
}

pub fn serve(offset: i32) -> i32 {
    let server = Server::new_rust_owned(Server { offset, ..Server::default() });
    let server = server.borrow();
    let listener: &ffi::Listener = server.as_ref();
    listener.opened(c_int(80)).0
}
