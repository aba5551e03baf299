//! A visitor that overrides three of eight overloads.

mod declarations;

use declarations::{XMLAttribute, XMLElement, XMLNode, XMLText, XMLVisitor};
use std::{
    cell::RefCell,
    ffi::{CStr, c_char},
};
use vtable_rt::{prelude::*, type_name};

unsafe extern "C" {
    fn tinyxml2_walk(text: *const c_char, visitor: &XMLVisitor) -> bool;
}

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
    fn visit_enter_element(&self, element: &XMLElement, first: Option<&XMLAttribute>) -> bool {
        let (name, attribute) = (text(element.value()), first.map(|first| text(first.name())));
        self.lines.borrow_mut().push(format!("<{name}> {attribute:?}"));
        name != "secret" && direct!(self.visitor.visit_enter_element(element, first))
    }
    #[overrides]
    fn visit_exit_element(&self, element: &XMLElement) -> bool {
        let node: &XMLNode = element;
        assert!(node.dynamic_cast::<XMLText>().is_none());
        let element = node.dynamic_cast::<XMLElement>().unwrap();
        self.lines.borrow_mut().push(format!("</{}>", text(element.value())));
        true
    }
    #[overrides]
    fn visit_text(&self, node: &XMLText) -> bool {
        self.lines.borrow_mut().push(format!(
            "{} {}",
            type_name(node).unwrap(),
            text(node.value())
        ));
        true
    }
}

#[test]
fn each_node_reaches_its_own_overload() {
    let xml =
        c"<?xml version='1.0'?><!DOCTYPE a><a id='1'><!--c--><secret>no</secret><b>yes</b></a>";
    stack!(let outline = ctor!(Outline { visitor: ctor!(XMLVisitor {}), lines: RefCell::default() }));
    // SAFETY: the text is a C string.
    assert!(unsafe { tinyxml2_walk(xml.as_ptr(), outline) });
    assert_eq!(
        *outline.lines.borrow(),
        [
            "<a> Some(\"id\")",
            "<secret> None",
            "</secret>",
            "<b> None",
            "tinyxml2::XMLText yes",
            "</b>",
            "</a>"
        ]
    );
}
