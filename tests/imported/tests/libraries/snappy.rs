//! A Rust source and sink compress and restore random text.

include!(concat!(env!("OUT_DIR"), "/snappy.rs"));

use snappy::{Sink, Source};
use std::{
    cell::{Cell, RefCell},
    ffi::c_char,
    slice,
};
use vtable_rt::prelude::*;

unsafe extern "C-unwind" {
    #[link_name = "_ZN6snappy8CompressEPNS_6SourceEPNS_4SinkE"]
    fn Compress(source: &Source, sink: &Sink) -> usize;
    #[link_name = "_ZN6snappy10UncompressEPNS_6SourceEPNS_4SinkE"]
    fn Uncompress(source: &Source, sink: &Sink) -> bool;
}

#[class]
struct Reader<'a> {
    #[base]
    source: Source,
    rest: Cell<&'a [u8]>,
}

#[methods]
impl Reader<'_> {
    #[overrides]
    fn available(&self) -> usize {
        self.rest.get().len()
    }
    #[overrides]
    unsafe fn peek(&self, length: *mut usize) -> *const c_char {
        // SAFETY: Snappy passes a place for the length.
        unsafe { *length = self.available() };
        self.rest.get().as_ptr().cast()
    }
    #[overrides]
    fn skip(&self, length: usize) {
        self.rest.update(|rest| &rest[length..]);
    }
}

/// Inherits three methods from the library.
#[class]
struct Collector {
    #[base]
    sink: Sink,
    bytes: RefCell<Vec<u8>>,
}

#[methods]
impl Collector {
    #[overrides]
    unsafe fn append(&self, bytes: *const c_char, length: usize) {
        // SAFETY: Snappy passes that many bytes.
        self.bytes
            .borrow_mut()
            .extend(unsafe { slice::from_raw_parts(bytes.cast::<u8>(), length) });
    }
}

fn through(bytes: &[u8], function: impl Fn(&Source, &Sink)) -> Vec<u8> {
    stack!(let source = ctor!(Reader { source: Source::new(), rest: Cell::new(bytes) }));
    stack!(let sink = ctor!(Collector { sink: Sink::new(), bytes: RefCell::default() }));
    function(source, sink);
    sink.bytes.take()
}

#[test]
fn text_survives_a_round_trip() {
    let mut random = fastrand::Rng::with_seed(6);
    let text: Vec<u8> =
        (0..40_000).flat_map(|_| [*b"left ", *b"right"][random.usize(..2)]).collect();
    // SAFETY: the source yields as many bytes as it says it has.
    let compressed = through(&text, |source, sink| _ = unsafe { Compress(source, sink) });
    // SAFETY: as above.
    let restored =
        through(&compressed, |source, sink| assert!(unsafe { Uncompress(source, sink) }));
    assert!(compressed.len() < text.len() / 2 && restored == text);
}
