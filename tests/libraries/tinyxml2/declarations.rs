//! From `<tinyxml2.h>`. The library exports no table for `XMLVisitor`, whose methods are all inline.

use std::ffi::c_char;
use vtable_rt::prelude::*;

// Nodes are only borrowed, so these stop after the members that the tests use.

#[class(unsafe(extern), name = "tinyxml2::XMLNode")]
pub struct XMLNode {}

#[methods]
impl XMLNode {
    #[virt(name = "ToElement")]
    pub fn to_element(&self) -> Option<&XMLElement>;
    #[link_name = "_ZNK8tinyxml27XMLNode5ValueEv"]
    pub fn value(&self) -> *const c_char;
}

#[class(unsafe(extern), name = "tinyxml2::XMLDocument")]
pub struct XMLDocument {
    #[base]
    pub node: XMLNode,
}

#[methods]
impl XMLDocument {}

#[class(unsafe(extern), name = "tinyxml2::XMLElement")]
pub struct XMLElement {
    #[base]
    pub node: XMLNode,
}

#[methods]
impl XMLElement {}

#[class(unsafe(extern), name = "tinyxml2::XMLDeclaration")]
pub struct XMLDeclaration {
    #[base]
    pub node: XMLNode,
}

#[methods]
impl XMLDeclaration {}

#[class(unsafe(extern), name = "tinyxml2::XMLText")]
pub struct XMLText {
    #[base]
    pub node: XMLNode,
}

#[methods]
impl XMLText {}

#[class(unsafe(extern), name = "tinyxml2::XMLComment")]
pub struct XMLComment {
    #[base]
    pub node: XMLNode,
}

#[methods]
impl XMLComment {}

#[class(unsafe(extern), name = "tinyxml2::XMLUnknown")]
pub struct XMLUnknown {
    #[base]
    pub node: XMLNode,
}

#[methods]
impl XMLUnknown {}

#[class(unsafe(extern), name = "tinyxml2::XMLAttribute")]
pub struct XMLAttribute {}

#[methods]
impl XMLAttribute {
    #[link_name = "_ZNK8tinyxml212XMLAttribute4NameEv"]
    pub fn name(&self) -> *const c_char;
}

#[class(unsafe(extern), name = "tinyxml2::XMLVisitor")]
pub struct XMLVisitor {}

#[methods]
impl XMLVisitor {
    #[virt]
    fn drop(&self) {}
    #[virt(name = "VisitEnter")]
    pub fn visit_enter_document(&self, _: &XMLDocument) -> bool {
        true
    }
    #[virt(name = "VisitExit")]
    pub fn visit_exit_document(&self, _: &XMLDocument) -> bool {
        true
    }
    #[virt(name = "VisitEnter")]
    pub fn visit_enter_element(&self, _: &XMLElement, _: Option<&XMLAttribute>) -> bool {
        true
    }
    #[virt(name = "VisitExit")]
    pub fn visit_exit_element(&self, _: &XMLElement) -> bool {
        true
    }
    #[virt(name = "Visit")]
    pub fn visit_declaration(&self, _: &XMLDeclaration) -> bool {
        true
    }
    #[virt(name = "Visit")]
    pub fn visit_text(&self, _: &XMLText) -> bool {
        true
    }
    #[virt(name = "Visit")]
    pub fn visit_comment(&self, _: &XMLComment) -> bool {
        true
    }
    #[virt(name = "Visit")]
    pub fn visit_unknown(&self, _: &XMLUnknown) -> bool {
        true
    }
}
