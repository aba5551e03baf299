//! The limits whose cases are too large for a snapshot.

use crate::rustc::errors;

fn assert_refused(names: impl Iterator<Item = String>, message: &str) {
    let methods: String = names.map(|name| format!("#[virt(pure)] fn {name}(&self);")).collect();
    let text = errors(&format!(
        "use vtable_rt::prelude::*; #[class] struct Large {{}} #[methods] impl Large {{ {methods} }}"
    ));
    assert!(text.contains(message) && text.contains("due to 1 previous error"), "{text}");
}

#[test]
fn too_many_virtual_methods_are_refused() {
    assert_refused((0..=32_768).map(|index| format!("m{index}")), "at most 32768 virtual methods");
}

#[test]
fn too_long_a_name_is_refused() {
    assert_refused([8191, 8192].into_iter().map(|len| "m".repeat(len)), "at most 8191 bytes");
}
