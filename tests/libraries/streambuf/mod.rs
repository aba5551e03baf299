//! Stream buffers behind `std::ostream` and `std::istream`.

pub mod declarations;

use declarations::{Position, Streambuf};
use std::{
    cell::{Cell, RefCell},
    ffi::{c_int, c_long},
};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn streambuf_size() -> usize;
    safe fn streambuf_write(buffer: &Streambuf) -> c_long;
    safe fn streambuf_sum(buffer: &Streambuf) -> c_int;
}

const WRITTEN: &str = "pi is 3.14, 255 is ff\n";

/// C++ writes into `area` through the base's fields, and calls `overflow` when that is full.
#[class]
struct Writer {
    #[base]
    buffer: Streambuf,
    area: Cell<[u8; 5]>,
    flushed: RefCell<Vec<u8>>,
}

#[methods]
impl Writer {
    fn new() -> impl Ctor<Self> {
        ctor!(Self { buffer: Streambuf::new(), area: Cell::default(), flushed: RefCell::default() })
            .then(|this| {
                let area = this.area.as_ptr();
                this.out_begin.set(area.cast());
                this.out_next.set(area.cast());
                this.out_end.set(area.wrapping_add(1).cast());
            })
    }
    #[overrides]
    fn sync(&self) -> c_int {
        let begin = self.out_begin.get();
        let count = self.out_next.replace(begin).addr() - begin.addr();
        self.flushed.borrow_mut().extend(&self.area.get()[..count]);
        0
    }
    #[overrides]
    fn overflow(&self, character: c_int) -> c_int {
        self.sync();
        self.flushed.borrow_mut().extend(u8::try_from(character));
        0
    }
}

#[class]
struct Telling {
    #[base]
    writer: Writer,
}

#[methods]
impl Telling {
    #[overrides]
    fn seekoff(&self, offset: i64, direction: c_int, mode: c_int) -> Position {
        let refused = direct!(self.writer.seekoff(offset, direction, mode));
        Position { offset: self.flushed.borrow().len() as i64, ..refused }
    }
}

#[test]
fn an_ostream_formats_into_a_rust_buffer() {
    assert_eq!(layout::<Streambuf>().size(), streambuf_size());
    let writer = Owned::new(Writer::new());
    assert_eq!(streambuf_write(&writer), -1, "the inherited `seekoff` refuses");
    assert_eq!(*writer.flushed.borrow(), WRITTEN.as_bytes());
    stack!(let telling = ctor!(Telling { writer: Writer::new() }));
    assert_eq!(streambuf_write(telling), WRITTEN.len() as c_long);
}

#[class]
struct Reader {
    #[base]
    buffer: Streambuf,
    current: Cell<u8>,
    rest: RefCell<std::str::Bytes<'static>>,
}

#[methods]
impl Reader {
    #[overrides]
    fn underflow(&self) -> c_int {
        let Some(byte) = self.rest.borrow_mut().next() else {
            return direct!(self.buffer.underflow());
        };
        self.current.set(byte);
        self.in_begin.set(self.current.as_ptr());
        self.in_next.set(self.current.as_ptr());
        self.in_end.set(self.current.as_ptr().wrapping_add(1));
        byte.into()
    }
}

#[test]
fn an_istream_parses_from_a_rust_buffer() {
    let rest = RefCell::new("100 20\n 3".bytes());
    stack!(let reader = ctor!(Reader { buffer: Streambuf::new(), current: Cell::new(0), rest }));
    assert_eq!(streambuf_sum(reader), 123);
}
