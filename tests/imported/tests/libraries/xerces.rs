//! A handler with six bases, and a source whose stream Xerces takes over and deletes.

include!(concat!(env!("OUT_DIR"), "/xerces.rs"));

use std::{
    cell::{Cell, RefCell},
    ptr, slice,
};
use vtable_rt::prelude::*;
use xercesc::{BinInputStream, DefaultHandler, InputSource, SAXParseException, XMLPlatformUtils};

unsafe extern "C" {
    safe fn xerces_start();
    safe fn xerces_parse(source: &InputSource, handler: &DefaultHandler) -> u64;
}

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

fn note(event: String) {
    EVENTS.with_borrow_mut(|events| events.push(event));
}

#[class]
struct Stream {
    #[base]
    stream: BinInputStream,
    rest: Cell<&'static [u8]>,
}

#[methods]
impl Stream {
    #[overrides]
    fn drop(&self) {
        note("~Stream".into());
    }
    #[overrides]
    fn cur_pos(&self) -> XMLFilePos {
        0
    }
    #[overrides]
    unsafe fn read_bytes(&self, buffer: *mut XMLByte, capacity: XMLSize_t) -> XMLSize_t {
        let (read, rest) = self.rest.get().split_at(self.rest.get().len().min(capacity));
        // SAFETY: the buffer has that capacity.
        unsafe { buffer.copy_from(read.as_ptr(), read.len()) };
        self.rest.set(rest);
        read.len()
    }
    #[overrides]
    unsafe fn get_content_type(&self) -> *const XMLCh {
        ptr::null()
    }
}

#[class]
struct Source {
    #[base]
    source: InputSource,
    text: &'static [u8],
}

#[methods]
impl Source {
    #[overrides]
    unsafe fn make_stream(&self) -> *mut BinInputStream {
        let rest = Cell::new(self.text);
        Owned::into_raw(Owned::upcast(Owned::new(ctor!(Stream {
            stream: BinInputStream::new(),
            rest
        }))))
    }
}

#[class]
struct Handler {
    #[base]
    handler: DefaultHandler,
}

#[methods]
impl Handler {
    #[overrides]
    unsafe fn characters(&self, chars: *const XMLCh, length: XMLSize_t) {
        // SAFETY: Xerces passes that many units.
        note(String::from_utf16_lossy(unsafe { slice::from_raw_parts(chars, length) }));
    }
    #[overrides]
    unsafe fn comment(&self, _: *const XMLCh, length: XMLSize_t) {
        note(format!("comment of {length}"));
    }
    #[overrides]
    fn fatal_error(&self, exception: &SAXParseException) {
        note(format!("error in line {}", exception.get_line_number()));
        direct!(self.handler.fatal_error(exception));
    }
}

#[test]
fn events_reach_the_bases_and_an_error_is_thrown_through_an_override() {
    xerces_start();
    // SAFETY: nothing changes it once Xerces has started.
    let manager = unsafe { *XMLPlatformUtils::fg_memory_manager() };
    // SAFETY: that manager lives for ever.
    let source = unsafe { InputSource::new_memory_manager_ptr(manager) };
    stack!(let source = ctor!(Source { source, text: b"<a><!--abc-->text<b\n\n></a>".as_slice() }));
    stack!(let handler = ctor!(Handler { handler: DefaultHandler::new() }));
    assert_eq!(xerces_parse(source, handler), 3);
    assert_eq!(EVENTS.take(), ["comment of 3", "text", "error in line 3", "~Stream"]);
}
