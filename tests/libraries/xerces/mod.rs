//! A handler with six bases, and sources and streams that Xerces takes over and deletes.

mod declarations;

use declarations::{
    BinInputStream, DeclHandler, DefaultHandler, ErrorHandler, InputSource, SAXParseException,
    XMLCh, XMLPlatformUtils,
};
use std::{
    cell::{Cell, RefCell},
    ffi::c_void,
    ptr, slice,
};
use vtable_rt::prelude::*;

unsafe extern "C" {
    safe fn xerces_start();
    safe fn xerces_parse(source: &InputSource, handler: &DefaultHandler) -> u64;
    safe fn xerces_cast(handler: &ErrorHandler) -> *const DeclHandler;
}

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

fn note(event: impl Into<String>) {
    EVENTS.with_borrow_mut(|events| events.push(event.into()));
}

/// # Safety
/// `chars` must have that many units.
unsafe fn counted(chars: *const XMLCh, length: usize) -> String {
    // SAFETY: the caller's promise.
    String::from_utf16_lossy(unsafe { slice::from_raw_parts(chars, length) })
}

/// # Safety
/// `text` must end in a zero.
unsafe fn terminated(text: *const XMLCh) -> String {
    // SAFETY: this stops at the zero.
    let length = (0..).take_while(|&at| unsafe { *text.wrapping_add(at) } != 0).count();
    // SAFETY: that many units precede it.
    unsafe { counted(text, length) }
}

fn memory_manager() -> *mut c_void {
    xerces_start();
    // SAFETY: nothing changes it once Xerces has started.
    unsafe { *XMLPlatformUtils::memory_manager() }
}

#[class]
struct Stream {
    #[base]
    stream: BinInputStream,
    text: &'static str,
    position: Cell<usize>,
}

#[methods]
impl Stream {
    #[overrides]
    fn drop(&self) {
        note("~Stream");
    }
    #[overrides]
    fn cur_pos(&self) -> u64 {
        self.position.get() as u64
    }
    #[overrides]
    unsafe fn read_bytes(&self, buffer: *mut u8, capacity: usize) -> usize {
        let rest = &self.text.as_bytes()[self.position.get()..];
        let count = rest.len().min(capacity);
        // SAFETY: the buffer has that capacity.
        unsafe { buffer.copy_from(rest.as_ptr(), count) };
        self.position.update(|position| position + count);
        count
    }
    #[overrides]
    fn get_content_type(&self) -> *const XMLCh {
        ptr::null()
    }
}

#[class]
struct Source {
    #[base]
    source: InputSource,
    text: &'static str,
}

#[methods]
impl Source {
    fn new(text: &'static str) -> impl Ctor<Self> {
        // SAFETY: this manager lives for ever.
        let source = unsafe { InputSource::new(memory_manager()) };
        ctor!(Self { source, text })
    }
    #[overrides]
    fn drop(&self) {
        note("~Source");
    }
    #[overrides]
    fn make_stream(&self) -> *mut BinInputStream {
        let text = self.text;
        let stream = ctor!(Stream { stream: BinInputStream::new(), text, position: Cell::new(0) });
        Owned::into_raw(Owned::upcast(Owned::new(stream)))
    }
}

struct Unwound;

impl Drop for Unwound {
    fn drop(&mut self) {
        note("unwound");
    }
}

/// Overrides one method of each base.
#[class]
struct Handler {
    #[base]
    handler: DefaultHandler,
}

#[methods]
impl Handler {
    #[overrides]
    unsafe fn resolve_entity(&self, _: *const XMLCh, _: *const XMLCh) -> *mut InputSource {
        Owned::into_raw(Owned::upcast(Owned::new(Source::new("from Rust"))))
    }
    #[overrides]
    unsafe fn notation_decl(&self, name: *const XMLCh, _: *const XMLCh, _: *const XMLCh) {
        // SAFETY: Xerces passes a string.
        note(format!("notation {}", unsafe { terminated(name) }));
    }
    #[overrides]
    unsafe fn characters(&self, chars: *const XMLCh, length: usize) {
        // SAFETY: Xerces passes that many units.
        note(format!("text {}", unsafe { counted(chars, length) }));
    }
    #[overrides]
    fn fatal_error(&self, exception: &SAXParseException) {
        note(format!("error in line {}", exception.get_line_number()));
        let _local = Unwound;
        direct!(self.handler.fatal_error(exception));
        note("not thrown");
    }
    #[overrides]
    unsafe fn comment(&self, chars: *const XMLCh, length: usize) {
        // SAFETY: Xerces passes that many units.
        note(format!("comment {}", unsafe { counted(chars, length) }));
    }
    #[overrides]
    unsafe fn element_decl(&self, name: *const XMLCh, _: *const XMLCh) {
        // SAFETY: Xerces passes a string.
        note(format!("element {}", unsafe { terminated(name) }));
    }
}

/// Inherits everything.
#[class]
struct Silent {
    #[base]
    handler: DefaultHandler,
}

#[methods]
impl Silent {}

/// The line of the error that C++ catches, and the events.
fn parse(text: &'static str, handler: &DefaultHandler) -> (u64, Vec<String>) {
    EVENTS.take();
    stack!(let source = Source::new(text));
    (xerces_parse(source, handler), EVENTS.take())
}

#[test]
fn every_base_is_called_and_xerces_deletes_what_it_is_given() {
    let xml = "<!DOCTYPE a [<!ELEMENT a ANY><!NOTATION n SYSTEM 'n'><!ENTITY e SYSTEM 'e'>]>\
               <a><!--c--><?p i?><![CDATA[raw]]>&e;</a>";
    stack!(let handler = ctor!(Handler { handler: DefaultHandler::new() }));
    let (line, mut events) = parse(xml, handler);
    let deleted: Vec<_> = events.extract_if(.., |event| event.starts_with('~')).collect();
    assert_eq!(line, 0);
    assert_eq!(events, ["element a", "notation n", "comment c", "text raw", "text from Rust"]);
    assert_eq!(deleted, ["~Source", "~Stream", "~Stream"]);
}

#[test]
fn a_parse_error_is_thrown_through_an_override_and_through_an_inherited_slot() {
    let xml = "<a><b\n\n></a>";
    stack!(let handler = ctor!(Handler { handler: DefaultHandler::new() }));
    let (line, events) = parse(xml, handler);
    assert_eq!(line, 3);
    assert_eq!(events, ["error in line 3", "unwound", "~Stream"]);
    stack!(let silent = ctor!(Silent { handler: DefaultHandler::new() }));
    assert_eq!(parse(xml, silent), (3, vec!["~Stream".into()]));
}

#[test]
fn cpp_casts_between_the_bases() {
    stack!(let handler = ctor!(Handler { handler: DefaultHandler::new() }));
    assert!(ptr::eq(xerces_cast(&handler.error_handler), &*handler.decl_handler));
}

#[test]
fn a_subclass_inherits_the_operator_new_of_xmemory() {
    let source = Owned::new(Source::new(""));
    // SAFETY: that operator stores its manager just before the object.
    let header = unsafe { *Owned::as_ptr(&source).cast::<*mut c_void>().wrapping_sub(1) };
    assert_eq!(header, memory_manager());
}
