//! Calls of methods that end in `...`.

use super::arguments::Wide;
use std::{cell::Cell, ffi::c_char};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn values_log(logger: &Logger) -> i64;
}

#[class(unsafe(extern), struct, name = "values::Logger")]
struct Logger {
    offset: Cell<i64>,
}

#[methods]
impl Logger {
    fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt]
    unsafe fn log(&self, kinds: *const c_char, _: ...) -> i64;
    #[virt]
    unsafe fn spread(&self, kinds: *const c_char, arguments: ...) -> Wide;
    #[virt]
    fn level(&self) -> i32;
}

#[class]
struct Loud {
    #[base]
    logger: Logger,
}

#[methods]
impl Loud {
    #[overrides]
    fn level(&self) -> i32 {
        9
    }
}

#[test]
fn arguments_are_promoted_as_in_cpp() {
    stack!(let logger = Logger::new());
    let twelve = (1_u8, 2_i16, true, 4.0_f32, 5.0, 6_i64, &7, 8_u32, 9.0, 0, 1_u64, -2_i8);
    // SAFETY: the letters describe the arguments.
    assert_eq!(unsafe { logger.log(c"iiiddlpidili".as_ptr(), twelve) }, 121_456_789_008);
    // SAFETY: as above.
    assert_eq!(unsafe { logger.log(c"".as_ptr(), ()) }, 0);
    // SAFETY: as above.
    assert_eq!(unsafe { logger.spread(c"di".as_ptr(), (4.0, 2)) }, Wide(42, 0, 1));
}

#[test]
fn a_subclass_inherits_variadic_methods() {
    stack!(let loud = ctor!(Loud { logger: Logger::new() }));
    loud.offset.set(5000);
    assert_eq!(values_log(loud), 51239);
    // SAFETY: the letter describes the argument.
    assert_eq!(unsafe { direct!(loud.log(c"d".as_ptr(), (7.0,))) }, 5007);
}
