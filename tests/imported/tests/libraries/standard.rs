//! Subclasses of `std::streambuf`, `std::iostream` and `std::pmr::memory_resource`.

include!(concat!(env!("OUT_DIR"), "/standard.rs"));

use std::{
    alloc::{self, Layout},
    cell::{Cell, RefCell},
    collections::VecDeque,
    ffi::{c_int, c_long, c_void},
    ptr,
};
use std_::{
    _Ios_Openmode, _Ios_Seekdir, basic_ios_char, basic_istream_char, basic_ostream_char, ios_base,
    iostream, pmr::memory_resource, streambuf, streampos,
};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn streambuf_write(buffer: &streambuf) -> c_long;
    safe fn streambuf_sum(buffer: &streambuf) -> c_int;
    safe fn iostream_round_trip(stream: &iostream) -> c_int;
    safe fn iostream_as_ostream(base: &ios_base) -> *const basic_ostream_char;
    safe fn iostream_new_stringstream() -> *mut basic_ios_char;
    fn iostream_delete(stream: *mut basic_ios_char);
    safe fn memory_resource_sum(resource: &memory_resource, count: c_int) -> c_long;
    safe fn memory_resource_moves(from: &memory_resource, to: &memory_resource) -> bool;
}

const EOF: c_int = -1;

/// Reads back what was written.
#[class]
struct Queue {
    #[base]
    buffer: streambuf,
    bytes: RefCell<VecDeque<u8>>,
}

#[methods]
impl Queue {
    fn new(text: &'static [u8]) -> impl Ctor<Self> {
        ctor!(Self { buffer: streambuf::new(), bytes: RefCell::new(text.to_vec().into()) })
    }
    #[overrides]
    fn seekoff(&self, _: c_long, _: _Ios_Seekdir, _: _Ios_Openmode) -> streampos {
        streampos::new_streamoff(self.bytes.borrow().len() as c_long)
    }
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

#[test]
fn streams_format_into_and_parse_from_a_rust_buffer() {
    const WRITTEN: &[u8] = b"pi is 3.14, 255 is ff\n";
    stack!(let written = Queue::new(b""));
    assert_eq!(streambuf_write(written), WRITTEN.len() as c_long);
    assert_eq!(*written.bytes.borrow(), WRITTEN);
    assert_eq!(streambuf_sum(&Owned::new(Queue::new(b"100 20\n 3"))), 123);
}

#[class]
struct Pipe {
    #[base]
    stream: iostream,
    queue: Queue,
}

#[methods]
impl Pipe {
    fn new() -> impl Ctor<Self> {
        // SAFETY: a stream may start without a buffer.
        let stream = unsafe { iostream::new_basic_streambuf_char_ptr(ptr::null_mut()) };
        ctor!(Self { virtual basic_ios_char: basic_ios_char::new(), stream, queue: Queue::new(b"") }).then(|this| {
            let buffer = ptr::from_ref(this.queue.upcast::<streambuf>()).cast_mut();
            // SAFETY: the stream does not use its buffer once `Pipe`'s destructor has begun.
            unsafe { this.upcast::<basic_ios_char>().rdbuf_basic_streambuf_char_ptr(buffer) };
        })
    }
}

#[test]
fn both_languages_use_and_delete_a_rust_iostream() {
    let pipe = Owned::new(Pipe::new());
    assert_eq!(iostream_round_trip(&pipe), 295);
    pipe.upcast::<ios_base>().precision_streamsize(3);
    pipe.upcast::<basic_ostream_char>().operator_shl_double(2.0 / 3.0);
    assert_eq!(*pipe.queue.bytes.borrow(), b"\n0.667");
    assert!(ptr::eq(iostream_as_ostream(pipe.upcast()), pipe.upcast()));
    // SAFETY: C++ gets the only pointer.
    unsafe { iostream_delete(Owned::into_raw(Owned::upcast(pipe))) };

    // SAFETY: a new object that nothing else owns.
    let ios = unsafe { Owned::from_raw(iostream_new_stringstream()) };
    assert_eq!(ios.dynamic_cast::<basic_istream_char>().unwrap().get(), c_int::from(b'x'));
}

#[class]
struct Counting {
    #[base]
    resource: memory_resource,
    used: Cell<usize>,
    peak: Cell<usize>,
}

#[methods]
impl Counting {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { resource: memory_resource::new(), used: Cell::new(0), peak: Cell::new(0) })
    }
    #[overrides]
    unsafe fn do_allocate(&self, size: usize, align: usize) -> *mut c_void {
        self.used.update(|used| used + size);
        self.peak.update(|peak| peak.max(self.used.get()));
        // SAFETY: a vector never asks for nothing.
        unsafe { alloc::alloc(Layout::from_size_align(size, align).unwrap()) }.cast()
    }
    #[overrides]
    unsafe fn do_deallocate(&self, memory: *mut c_void, size: usize, align: usize) {
        self.used.update(|used| used - size);
        // SAFETY: the memory came from `do_allocate`.
        unsafe { alloc::dealloc(memory.cast(), Layout::from_size_align(size, align).unwrap()) }
    }
    #[overrides]
    fn do_is_equal(&self, _: &memory_resource) -> bool {
        false
    }
}

#[test]
fn a_vector_grows_in_a_rust_resource_and_gives_all_back() {
    let [resource, other] = [(); 2].map(|()| Owned::new(Counting::new()));
    assert_eq!((memory_resource_sum(&resource, 100), resource.used.get()), (5050, 0));
    assert!(resource.peak.get() >= 100 * size_of::<c_long>());
    assert!(!memory_resource_moves(&resource, &other) && !resource.is_equal(&other));
}
