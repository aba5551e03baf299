use crate::repeat::repeat;
use std::ffi::c_long;
use vtable_rs::{vtable, VPtr};

/// The slots up to `first`.
#[vtable]
pub trait FirstTable {
    unsafe fn destroy(&mut self);
    unsafe fn delete(&mut self);
    fn first(&self, n: i32) -> i32;
}

#[repr(C)]
struct Level {
    table: VPtr<dyn FirstTable, Self>,
    value: i32,
}

impl FirstTable for Level {
    unsafe extern "C" fn destroy(&mut self) {}
    unsafe extern "C" fn delete(&mut self) {
        drop(Box::from_raw(self));
    }
    extern "C" fn first(&self, n: i32) -> i32 {
        self.value + n
    }
}

#[no_mangle]
extern "C" fn vtable_rs_depth_1(value: i32) -> Box<Level> {
    Box::new(Level { table: VPtr::new(), value })
}

#[no_mangle]
extern "C" fn vtable_rs_first(make: extern "C" fn(i32) -> &'static Level, count: usize) -> c_long {
    repeat(make(1), count, |object| (object.table.first)(object, 7)).into()
}
