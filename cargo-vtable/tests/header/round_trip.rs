//! Compiled by `main.rs`, beside `original.rs` and the `imported.rs` that came from its header.
#![allow(dead_code)]

mod imported;
mod original;

use vtable_rt::{Layout, layout};

/// The numbers of a class and of all its bases.
fn numbers(class: Layout, fields: &[&str]) -> Vec<usize> {
    let bases = class.bases().chain(class.virtual_bases());
    let bases = bases.flat_map(|(offset, base)| [vec![offset], numbers(base, &[])].concat());
    let fields = fields.iter().map(|field| class.offset_of(field).expect(field));
    [class.size(), class.align()].into_iter().chain(fields).chain(bases).collect()
}

macro_rules! compare {
    ($original:ident, $imported:ty, $fields:expr) => {
        let (original, imported) = (layout::<original::$original>(), layout::<$imported>());
        assert_eq!(numbers(original, &$fields), numbers(imported, &$fields), "{original}");
    };
}

fn main() {
    compare!(Bounds, imported::geo::Bounds, ["corners", "class", "owner", "number", "header"]);
    compare!(Named, imported::geo::text::Named, []);
    compare!(Outline, imported::geo::Outline, ["width", "dashes"]);
    compare!(Shape, imported::geo::Shape, ["id", "origin", "label", "sides"]);
    compare!(Square, imported::geo::Square, ["side", "wide"]);
}
