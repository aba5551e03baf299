//! The constant that holds a Rust type to clang's numbers.

use crate::{
    ast::type_of,
    model::{Model, parts::measure},
};
use clang::Entity;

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

    /// For a class that does not claim to know its size.
    pub fn of_parts(ty: &str) -> Self {
        Self { ty: ty.into(), checks: Vec::new() }
    }

    /// The `size` or `slots` that a partial class states.
    pub fn number(&mut self, option: &str, value: usize) {
        self.checks.push(format!("{option}({value})"));
    }

    pub fn base(&mut self, position: usize, field: &str, offset: usize) {
        self.checks.push(format!("base({position}, {field:?}, {offset})"));
    }

    /// A field of a class.
    pub fn field(&mut self, field: &str, offset: usize, size: usize) {
        self.checks.push(format!("field({field:?}, {offset}..{})", offset + size));
    }

    /// A field of a plain struct. `offset_of` is the path of that macro.
    pub fn offset(&mut self, field: &str, offset_of: &str, offset: usize) {
        self.checks
            .push(format!("offset({field:?}, {offset_of}!({}, {field}), {offset})", self.ty));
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
