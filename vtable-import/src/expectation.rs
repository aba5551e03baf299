//! The constant that holds a Rust type to clang's numbers.

use crate::{
    ast::type_of,
    model::{Model, parts::measure},
    naming::is_keyword,
};
use clang::Entity;
use std::ops::Range;

pub struct Expectation {
    ty: String,
    checks: Vec<String>,
}

impl Expectation {
    /// Starts with the size and alignment of `class`, whose Rust type is `ty`.
    pub fn new<'tu>(ty: &str, model: &Model<'_, 'tu>, class: Entity<'tu>) -> Self {
        let (size, align) = measure(type_of(class));
        let checks = match model[class].has_virtual_bases {
            true => vec![format!("complete({size}, {align})")],
            false => vec![format!("size({size})"), format!("align({align})")],
        };
        Self { ty: ty.into(), checks }
    }

    /// For an enum, or a class that does not claim to know its size.
    pub fn of_parts(ty: &str) -> Self {
        Self { ty: ty.into(), checks: Vec::new() }
    }

    /// `size`, `align` or `slots`, where `new` does not say it.
    pub fn number(&mut self, option: &str, value: usize) {
        self.checks.push(format!("{option}({value})"));
    }

    pub fn base(&mut self, position: usize, field: &str, offset: usize) {
        self.checks.push(format!("base({position}, {field:?}, {offset})"));
    }

    /// `type_name` is the base's name in RTTI, and `names` are the ways to write it.
    pub fn base_class(&mut self, position: usize, field: &str, type_name: &str, names: &[String]) {
        self.checks.push(format!("base_class({position}, {field:?}, {type_name:?}, &{names:?})"));
    }

    /// A field of C++ that Rust has under no name.
    pub fn covers(&mut self, field: &str, bytes: Range<usize>) {
        self.checks.push(format!("covers({field:?}, {bytes:?})"));
    }

    /// A variant or constant, which may have any of `values`. `inner` leads from it to its number.
    pub fn value(&mut self, name: &str, inner: &str, values: &[i128]) {
        let path = format!("{}::{}{inner}", self.ty, raw(name));
        self.checks.push(format!("value({name:?}, {path} as i128, &{values:?})"));
    }

    /// A field of a class.
    pub fn field(&mut self, field: &str, offset: usize, size: usize) {
        self.checks.push(format!("field({field:?}, {offset}..{})", offset + size));
    }

    /// A field of a plain struct. `offset_of` is the path of that macro.
    pub fn offset(&mut self, field: &str, offset_of: &str, offset: usize) {
        let actual = format!("{offset_of}!({}, {})", self.ty, raw(field));
        self.checks.push(format!("offset({field:?}, {actual}, {offset})"));
    }

    pub fn slot(&mut self, method: &str, index: usize) {
        self.checks.push(format!("slot({method:?}, {index})"));
    }

    /// `expect` is the path of that function.
    pub fn render(&self, expect: &str) -> String {
        let checks: String = self.checks.iter().map(|check| format!("\n    .{check}")).collect();
        format!("const _: () = {expect}::<{0}>({0:?}){checks}\n    .done();\n", self.ty)
    }
}

/// A name, or the number of a field, as source code has it.
fn raw(name: &str) -> String {
    let is_raw = name.starts_with(char::is_alphabetic) && is_keyword(name);
    format!("{}{name}", if is_raw { "r#" } else { "" })
}
