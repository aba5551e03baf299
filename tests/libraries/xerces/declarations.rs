//! From Xerces-C++ 3.2. Every string is UTF-16, and ends in a zero unless a length follows it.

use std::{cell::Cell, ffi::c_void};
use vtable_rt::prelude::*;

pub type XMLCh = u16;

#[class(unsafe(extern), name = "xercesc_3_2::XMLPlatformUtils")]
pub struct XMLPlatformUtils {}

#[methods]
impl XMLPlatformUtils {
    #[method(data)]
    #[link_name = "_ZN11xercesc_3_216XMLPlatformUtils15fgMemoryManagerE"]
    pub fn memory_manager() -> *mut *mut c_void;
}

#[class(unsafe(extern), name = "xercesc_3_2::XMemory")]
pub struct XMemory {}

#[methods]
impl XMemory {
    #[link_name = "_ZN11xercesc_3_27XMemorynwEm"]
    unsafe fn operator_new(size: usize) -> *mut c_void;
    #[link_name = "_ZN11xercesc_3_27XMemorydlEPv"]
    unsafe fn operator_delete(memory: *mut c_void);
}

#[class(unsafe(extern), name = "xercesc_3_2::BinInputStream")]
pub struct BinInputStream {
    #[base]
    memory: XMemory,
}

#[methods]
impl BinInputStream {
    #[method(protected)]
    pub fn new() -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt(pure, const)]
    pub fn cur_pos(&self) -> u64;
    #[virt(pure)]
    pub unsafe fn read_bytes(&self, buffer: *mut u8, capacity: usize) -> usize;
    #[virt(pure, const)]
    pub fn get_content_type(&self) -> *const XMLCh;
    #[virt(const)]
    pub fn get_encoding(&self) -> *const XMLCh;
}

#[class(unsafe(extern), name = "xercesc_3_2::InputSource")]
pub struct InputSource {
    #[base]
    memory: XMemory,
    manager: *mut c_void,
    encoding: Cell<*mut XMLCh>,
    public_id: Cell<*mut XMLCh>,
    system_id: Cell<*mut XMLCh>,
    is_needed: Cell<bool>,
}

#[methods]
impl InputSource {
    #[method(protected)]
    #[link_name = "_ZN11xercesc_3_211InputSourceC2EPNS_13MemoryManagerE"]
    pub unsafe fn new(manager: *mut c_void) -> impl Ctor<Self>;
    #[virt]
    fn drop(&self);
    #[virt(pure, const)]
    pub fn make_stream(&self) -> *mut BinInputStream;
    #[virt(const)]
    pub fn get_encoding(&self) -> *const XMLCh;
    #[virt(const)]
    pub fn get_public_id(&self) -> *const XMLCh;
    #[virt(const)]
    pub fn get_system_id(&self) -> *const XMLCh;
    #[virt(const)]
    pub fn get_issue_fatal_error_if_not_found(&self) -> bool;
    #[virt]
    pub unsafe fn set_encoding(&self, text: *const XMLCh);
    #[virt]
    pub unsafe fn set_public_id(&self, text: *const XMLCh);
    #[virt]
    pub unsafe fn set_system_id(&self, text: *const XMLCh);
    #[virt]
    pub fn set_issue_fatal_error_if_not_found(&self, flag: bool);
}

/// Only borrowed, so this has just the member that the tests use.
#[class(unsafe(extern), name = "xercesc_3_2::SAXParseException")]
pub struct SAXParseException {}

#[methods]
impl SAXParseException {
    #[link_name = "_ZNK11xercesc_3_217SAXParseException13getLineNumberEv"]
    pub fn get_line_number(&self) -> u64;
}

#[class(unsafe(extern), name = "xercesc_3_2::EntityResolver")]
pub struct EntityResolver {}

#[methods]
impl EntityResolver {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub unsafe fn resolve_entity(
        &self,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    ) -> *mut InputSource;
}

#[class(unsafe(extern), name = "xercesc_3_2::DTDHandler")]
pub struct DTDHandler {}

#[methods]
impl DTDHandler {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub unsafe fn notation_decl(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    );
    #[virt(pure)]
    pub unsafe fn unparsed_entity_decl(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
        notation: *const XMLCh,
    );
    #[virt(pure)]
    pub fn reset_doc_type(&self);
}

#[class(unsafe(extern), name = "xercesc_3_2::ContentHandler")]
pub struct ContentHandler {}

#[methods]
impl ContentHandler {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub unsafe fn characters(&self, chars: *const XMLCh, length: usize);
    #[virt(pure)]
    pub fn end_document(&self);
    #[virt(pure)]
    pub unsafe fn end_element(
        &self,
        uri: *const XMLCh,
        local_name: *const XMLCh,
        name: *const XMLCh,
    );
    #[virt(pure)]
    pub unsafe fn ignorable_whitespace(&self, chars: *const XMLCh, length: usize);
    #[virt(pure)]
    pub unsafe fn processing_instruction(&self, target: *const XMLCh, data: *const XMLCh);
    #[virt(pure)]
    pub unsafe fn set_document_locator(&self, locator: *const c_void);
    #[virt(pure)]
    pub fn start_document(&self);
    #[virt(pure)]
    pub unsafe fn start_element(
        &self,
        uri: *const XMLCh,
        local_name: *const XMLCh,
        name: *const XMLCh,
        attributes: *const c_void,
    );
    #[virt(pure)]
    pub unsafe fn start_prefix_mapping(&self, prefix: *const XMLCh, uri: *const XMLCh);
    #[virt(pure)]
    pub unsafe fn end_prefix_mapping(&self, prefix: *const XMLCh);
    #[virt(pure)]
    pub unsafe fn skipped_entity(&self, name: *const XMLCh);
}

#[class(unsafe(extern), name = "xercesc_3_2::ErrorHandler")]
pub struct ErrorHandler {}

#[methods]
impl ErrorHandler {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub fn warning(&self, exception: &SAXParseException);
    #[virt(pure)]
    pub fn error(&self, exception: &SAXParseException);
    #[virt(pure)]
    pub fn fatal_error(&self, exception: &SAXParseException);
    #[virt(pure)]
    pub fn reset_errors(&self);
}

#[class(unsafe(extern), name = "xercesc_3_2::LexicalHandler")]
pub struct LexicalHandler {}

#[methods]
impl LexicalHandler {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub unsafe fn comment(&self, chars: *const XMLCh, length: usize);
    #[virt(pure)]
    pub fn end_cdata(&self);
    #[virt(pure)]
    pub fn end_dtd(&self);
    #[virt(pure)]
    pub unsafe fn end_entity(&self, name: *const XMLCh);
    #[virt(pure)]
    pub fn start_cdata(&self);
    #[virt(pure)]
    pub unsafe fn start_dtd(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    );
    #[virt(pure)]
    pub unsafe fn start_entity(&self, name: *const XMLCh);
}

#[class(unsafe(extern), name = "xercesc_3_2::DeclHandler")]
pub struct DeclHandler {}

#[methods]
impl DeclHandler {
    #[virt]
    fn drop(&self) {}
    #[virt(pure)]
    pub unsafe fn element_decl(&self, name: *const XMLCh, model: *const XMLCh);
    #[virt(pure)]
    pub unsafe fn attribute_decl(
        &self,
        element: *const XMLCh,
        name: *const XMLCh,
        kind: *const XMLCh,
        mode: *const XMLCh,
        value: *const XMLCh,
    );
    #[virt(pure)]
    pub unsafe fn internal_entity_decl(&self, name: *const XMLCh, value: *const XMLCh);
    #[virt(pure)]
    pub unsafe fn external_entity_decl(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    );
}

#[class(unsafe(extern), name = "xercesc_3_2::DefaultHandler")]
pub struct DefaultHandler {
    #[base]
    pub entity_resolver: EntityResolver,
    #[base]
    pub dtd_handler: DTDHandler,
    #[base]
    pub content_handler: ContentHandler,
    #[base]
    pub error_handler: ErrorHandler,
    #[base]
    pub lexical_handler: LexicalHandler,
    #[base]
    pub decl_handler: DeclHandler,
}

#[methods]
impl DefaultHandler {
    pub fn new() -> impl Ctor<Self> {
        ctor!(Self {
            entity_resolver: ctor!(EntityResolver {}),
            dtd_handler: ctor!(DTDHandler {}),
            content_handler: ctor!(ContentHandler {}),
            error_handler: ctor!(ErrorHandler {}),
            lexical_handler: ctor!(LexicalHandler {}),
            decl_handler: ctor!(DeclHandler {}),
        })
    }
    #[overrides]
    pub unsafe fn characters(&self, chars: *const XMLCh, length: usize);
    #[overrides]
    pub fn end_document(&self);
    #[overrides]
    pub unsafe fn end_element(
        &self,
        uri: *const XMLCh,
        local_name: *const XMLCh,
        name: *const XMLCh,
    );
    #[overrides]
    pub unsafe fn ignorable_whitespace(&self, chars: *const XMLCh, length: usize);
    #[overrides]
    pub unsafe fn processing_instruction(&self, target: *const XMLCh, data: *const XMLCh);
    #[virt]
    pub fn reset_document(&self);
    #[overrides]
    pub unsafe fn set_document_locator(&self, locator: *const c_void);
    #[overrides]
    pub fn start_document(&self);
    #[overrides]
    pub unsafe fn start_element(
        &self,
        uri: *const XMLCh,
        local_name: *const XMLCh,
        name: *const XMLCh,
        attributes: *const c_void,
    );
    #[overrides]
    pub unsafe fn start_prefix_mapping(&self, prefix: *const XMLCh, uri: *const XMLCh);
    #[overrides]
    pub unsafe fn end_prefix_mapping(&self, prefix: *const XMLCh);
    #[overrides]
    pub unsafe fn skipped_entity(&self, name: *const XMLCh);
    #[overrides]
    pub unsafe fn resolve_entity(
        &self,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    ) -> *mut InputSource;
    #[overrides]
    pub fn error(&self, exception: &SAXParseException);
    #[overrides]
    pub fn fatal_error(&self, exception: &SAXParseException);
    #[overrides]
    pub fn warning(&self, exception: &SAXParseException);
    #[overrides]
    pub fn reset_errors(&self);
    #[overrides]
    pub unsafe fn notation_decl(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    );
    #[overrides]
    pub fn reset_doc_type(&self);
    #[overrides]
    pub unsafe fn unparsed_entity_decl(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
        notation: *const XMLCh,
    );
    #[overrides]
    pub unsafe fn comment(&self, chars: *const XMLCh, length: usize);
    #[overrides]
    pub fn end_cdata(&self);
    #[overrides]
    pub fn end_dtd(&self);
    #[overrides]
    pub unsafe fn end_entity(&self, name: *const XMLCh);
    #[overrides]
    pub fn start_cdata(&self);
    #[overrides]
    pub unsafe fn start_dtd(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    );
    #[overrides]
    pub unsafe fn start_entity(&self, name: *const XMLCh);
    #[overrides]
    pub unsafe fn element_decl(&self, name: *const XMLCh, model: *const XMLCh);
    #[overrides]
    pub unsafe fn attribute_decl(
        &self,
        element: *const XMLCh,
        name: *const XMLCh,
        kind: *const XMLCh,
        mode: *const XMLCh,
        value: *const XMLCh,
    );
    #[overrides]
    pub unsafe fn internal_entity_decl(&self, name: *const XMLCh, value: *const XMLCh);
    #[overrides]
    pub unsafe fn external_entity_decl(
        &self,
        name: *const XMLCh,
        public_id: *const XMLCh,
        system_id: *const XMLCh,
    );
}
