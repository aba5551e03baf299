//! `Level1` as a plain trait object, which C++ cannot use.

use crate::repeat::repeat;
use std::{any::Any, ffi::c_long, ptr};

trait First: Any {
    fn first(&self, n: i32) -> i32;
}

struct Level(i32);

impl First for Level {
    fn first(&self, n: i32) -> i32 {
        self.0 + n
    }
}

type Factory = fn(i32) -> Box<dyn First>;

#[unsafe(no_mangle)]
fn dyn_depth_1(value: i32) -> Box<dyn First> {
    Box::new(Level(value))
}

#[unsafe(no_mangle)]
#[allow(improper_ctypes_definitions, reason = "C++ only passes the factory on")]
extern "C" fn dyn_first(make: Factory, count: usize) -> c_long {
    repeat(&*make(1), count, |object| object.first(7)).into()
}

#[unsafe(no_mangle)]
#[allow(improper_ctypes_definitions, reason = "C++ only passes the factory on")]
extern "C" fn dyn_delete(make: Factory, count: usize) -> c_long {
    let work = |make: Factory| {
        drop(make(1));
        0
    };
    repeat(make, count, work)
}

#[unsafe(no_mangle)]
#[allow(improper_ctypes_definitions, reason = "C++ only passes the factory on")]
extern "C" fn dyn_to_level_1(make: Factory, count: usize) -> c_long {
    let object = make(1);
    let found = repeat(&*object, count, |object| (object as &dyn Any).downcast_ref::<Level>());
    found.map_or(-1, |found| (ptr::from_ref(found).addr() - ptr::from_ref(&*object).addr()) as _)
}
