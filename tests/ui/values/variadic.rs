use vtable_rt::prelude::*;

#[class(unsafe(extern), name = "Logger")]
struct Logger {}

#[methods]
impl Logger {
    #[virt]
    unsafe fn log(&self, format: *const u8, _: ...);
    #[virt]
    unsafe fn warn(&self, format: *const u8, _: ...);
    #[virt]
    fn safe(&self, format: *const u8, _: ...);
}

#[class]
struct Quiet {
    #[base]
    logger: Logger,
}

#[methods]
impl Quiet {
    #[overrides]
    unsafe fn log(&self, _format: *const u8, _: ...) {}
    #[overrides]
    unsafe fn warn(&self, _format: *const u8) {}
}

fn call(logger: &Logger) {
    unsafe { logger.log(c"%d".as_ptr().cast(), 7) };
    unsafe { logger.log(c"%s".as_ptr().cast(), ("text",)) };
}

fn main() {}
