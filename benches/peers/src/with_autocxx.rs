use crate::repeat::repeat;
use autocxx::{prelude::*, subclass::prelude::*};
use ffi::bench::{First, First_methods, Triple};

include_cpp! {
    #include "interfaces.h"
    safety!(unsafe_ffi)
    generate_pod!("bench::Triple")
    subclass!("bench::First", AutoLevel)
}

#[subclass]
#[derive(Default)]
pub struct AutoLevel {
    value: i32,
}

impl First_methods for AutoLevel {
    fn first(&self, n: c_int) -> c_int {
        c_int(self.value + n.0)
    }
    fn triple(&self, n: c_long) -> Triple {
        Triple { x: n.0, y: self.value.into(), z: n.0 }
    }
    fn forward(&self, n: c_int) -> c_int {
        self.first(n)
    }
}

/// The peer's only base lies at its start.
#[no_mangle]
extern "C" fn autocxx_depth_1(value: i32) -> *mut First {
    AutoLevel::new_cpp_owned(AutoLevel { value, cpp_peer: Default::default() }).into_raw().cast()
}

#[no_mangle]
extern "C" fn autocxx_first(make: extern "C" fn(i32) -> &'static First, count: usize) -> i64 {
    repeat(make(1), count, |object| object.first(c_int(7)).0).into()
}
