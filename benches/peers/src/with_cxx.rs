use crate::repeat::repeat;
use std::ffi::c_long;

#[cxx::bridge(namespace = "bench")]
mod ffi {
    unsafe extern "C++" {
        include!("interfaces.h");
        type First;
        #[cxx_name = "first"]
        fn call_first(&self, n: i32) -> i32;
    }

    extern "Rust" {
        type CxxLevel;
        fn new_level(value: i32) -> Box<CxxLevel>;
        fn first(&self, n: i32) -> i32;
    }
}

struct CxxLevel(i32);

fn new_level(value: i32) -> Box<CxxLevel> {
    Box::new(CxxLevel(value))
}

impl CxxLevel {
    fn first(&self, n: i32) -> i32 {
        self.0 + n
    }
}

#[no_mangle]
extern "C" fn cxx_first(make: extern "C" fn(i32) -> &'static ffi::First, count: usize) -> c_long {
    repeat(make(1), count, |object| object.call_first(7)).into()
}
