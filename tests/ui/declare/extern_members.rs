use vtable_rt::prelude::*;

#[class(dllimport)]
struct Ours {}

#[methods]
impl Ours {}

#[class(unsafe(extern), name = "Theirs")]
struct Theirs {}

#[methods]
impl Theirs {
    #[method(protected, private)]
    fn new() -> impl Ctor<Self>;
    #[method(data)]
    #[link_name = "count"]
    fn count() -> i32;
    #[virt]
    fn close(this: *mut Self);
    #[link_name = "allocate"]
    fn operator_new(size: usize) -> *mut u8;
    #[link_name = "free"]
    unsafe fn operator_delete();
}

#[class(unsafe(extern), name = "Counted")]
struct Counted {}

#[methods]
impl Counted {
    #[virt]
    unsafe fn release(this: *mut Self);
}

#[class]
struct Borrowing {
    #[base]
    counted: Counted,
}

#[methods]
impl Borrowing {
    #[overrides]
    unsafe fn release(&self) {}
}

fn main() {}
