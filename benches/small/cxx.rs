#[cxx::bridge]
mod ffi {
    extern "Rust" {
        type Server;
        fn opened(&self, port: i32) -> i32;
    }

    unsafe extern "C++" {
        include!("adapter.h");
        type Listener;
        fn opened(&self, port: i32) -> i32;
        fn adapt(server: Box<Server>) -> UniquePtr<Listener>;
    }
}

pub struct Server {
    offset: i32,
}

impl Server {
    fn opened(&self, port: i32) -> i32 {
        port + self.offset
    }
}

pub fn serve(offset: i32) -> i32 {
    ffi::adapt(Box::new(Server { offset })).opened(80)
}
