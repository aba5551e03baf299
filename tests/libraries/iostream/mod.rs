//! A subclass of `std::iostream`, whose two halves share a virtual base.

mod declarations;

use declarations::{Ios, IosBase, Iostream, Istream, Ostream, Streambuf};
use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    ffi::c_int,
    ptr,
    rc::Rc,
};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn iostream_subclass_size() -> usize;
    safe fn iostream_round_trip(stream: &Iostream) -> c_int;
    safe fn iostream_as_ostream(base: &IosBase) -> *const Ostream;
    safe fn iostream_new_stringstream() -> *mut Ios;
    fn iostream_delete(stream: *mut Ios);
}

const EOF: c_int = -1;

/// Reads back what was written.
#[class]
struct Queue {
    #[base]
    buffer: Streambuf,
    bytes: RefCell<VecDeque<u8>>,
}

#[methods]
impl Queue {
    #[overrides]
    fn underflow(&self) -> c_int {
        self.bytes.borrow().front().map_or(EOF, |&byte| byte.into())
    }
    #[overrides]
    fn uflow(&self) -> c_int {
        self.bytes.borrow_mut().pop_front().map_or(EOF, c_int::from)
    }
    #[overrides]
    fn overflow(&self, character: c_int) -> c_int {
        self.bytes.borrow_mut().extend(u8::try_from(character));
        0
    }
}

#[class]
struct Pipe {
    #[base]
    stream: Iostream,
    queue: Queue,
    drops: Rc<Cell<u32>>,
}

#[methods]
impl Pipe {
    fn new(drops: Rc<Cell<u32>>) -> impl Ctor<Self> {
        // SAFETY: a stream may start without a buffer.
        let stream = unsafe { Iostream::new(ptr::null_mut()) };
        let queue = ctor!(Queue { buffer: Streambuf::new(), bytes: RefCell::default() });
        ctor!(Self { virtual Ios: Ios::new(), stream, queue, drops }).then(|this| {
            let buffer = ptr::from_ref(this.queue.upcast::<Streambuf>()).cast_mut();
            // SAFETY: the stream does not use its buffer once `Pipe`'s destructor has begun.
            unsafe { this.upcast::<Ios>().set_rdbuf(buffer) };
        })
    }
    #[overrides]
    fn drop(&self) {
        self.drops.set(self.drops.get() + 1);
    }
}

#[test]
fn both_languages_write_and_read_through_a_rust_iostream() {
    assert_eq!(layout::<Pipe>().size(), iostream_subclass_size());
    stack!(let pipe = Pipe::new(Rc::default()));
    assert_eq!(iostream_round_trip(&pipe.stream), 295);
    pipe.upcast::<IosBase>().precision.set(3);
    pipe.upcast::<Ostream>().write_double(2.0 / 3.0);
    assert_eq!(*pipe.queue.bytes.borrow(), b"\n0.667");
    assert_eq!(pipe.upcast::<Istream>().get(), c_int::from(b'\n'));
}

#[test]
fn cpp_casts_and_deletes_it_through_the_virtual_base() {
    let drops = Rc::default();
    let ios = Owned::upcast::<Ios>(Owned::new(Pipe::new(Rc::clone(&drops))));
    let pipe = ios.dynamic_cast::<Pipe>().unwrap();
    assert!(ptr::eq(iostream_as_ostream(&ios.ios_base), pipe.upcast::<Ostream>()));
    // SAFETY: C++ gets the only pointer.
    unsafe { iostream_delete(Owned::into_raw(ios)) };
    assert_eq!(drops.get(), 1);
}

#[test]
fn rust_casts_and_deletes_a_stringstream_through_the_virtual_base() {
    // SAFETY: a new object that nothing else owns.
    let ios = unsafe { Owned::from_raw(iostream_new_stringstream()) };
    let stream = ios.dynamic_cast::<Iostream>().unwrap();
    assert!(ptr::eq(stream.upcast::<Ios>(), &*ios));
    assert_eq!(stream.istream.get(), c_int::from(b'x'));
    assert!(ios.dynamic_cast::<Pipe>().is_none());
}
