//! A document that Rust builds, and a visitor that overrides three of eight overloads.

include!(concat!(env!("OUT_DIR"), "/tinyxml2.rs"));

use std::{
    cell::RefCell,
    ffi::{CStr, c_char},
    ptr,
};
use tinyxml2::{Whitespace, XMLAttribute, XMLDocument, XMLElement, XMLError, XMLText, XMLVisitor};
use vtable_rt::prelude::*;

fn text(text: *const c_char) -> String {
    // SAFETY: the library's strings live as long as their document.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

#[class]
struct Outline {
    #[base]
    visitor: XMLVisitor,
    lines: RefCell<Vec<String>>,
}

#[methods]
impl Outline {
    #[overrides]
    unsafe fn visit_enter_xml_element_xml_attribute_ptr(
        &self,
        element: &XMLElement,
        first: *const XMLAttribute,
    ) -> bool {
        // SAFETY: it is the element's first attribute, or null.
        let id = unsafe { first.as_ref() }.map(XMLAttribute::int_value);
        self.lines.borrow_mut().push(format!("<{}> {id:?}", text(element.name())));
        text(element.name()) != "secret"
    }
    #[overrides]
    fn visit_exit_xml_element(&self, element: &XMLElement) -> bool {
        self.lines.borrow_mut().push(format!("</{}>", text(element.name())));
        true
    }
    #[overrides]
    fn visit_xml_text(&self, node: &XMLText) -> bool {
        self.lines.borrow_mut().push(text(node.value()));
        true
    }
}

#[test]
fn each_node_reaches_its_own_overload() {
    let xml = "<?xml version='1.0'?><a id='1'><!--c--><secret>no</secret><b>yes</b></a>";
    stack!(let document = XMLDocument::new(true, Whitespace::PRESERVE_WHITESPACE));
    // SAFETY: the text has that length.
    assert_eq!(unsafe { document.parse(xml.as_ptr().cast(), xml.len()) }, XMLError::XML_SUCCESS);
    stack!(let outline = ctor!(Outline { visitor: XMLVisitor::new(), lines: RefCell::default() }));
    // SAFETY: the visitor is alive.
    assert!(unsafe { document.accept(ptr::from_ref(outline.upcast::<XMLVisitor>()).cast_mut()) });
    let expected = ["<a> Some(1)", "<secret> None", "</secret>", "<b> None", "yes", "</b>", "</a>"];
    assert_eq!(outline.lines.take(), expected);
}
