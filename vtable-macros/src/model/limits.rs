//! Refuses methods that the description of a table has no room for.

use super::Ancestry;
use crate::{
    errors::Errors,
    parse::{Kind, Method, Struct},
};
use vtable_abi::own_slot::{MAX_NAME, MAX_SLOTS};

/// No method has more than two slots in one table.
const MAX_VIRTUALS: usize = MAX_SLOTS / 2;

pub fn check_methods(
    class: &Struct,
    methods: &mut Vec<Method>,
    ancestry: &Ancestry,
    errors: &mut Errors,
) {
    let is_virtual = |method: &Method| method.kind != Kind::Plain;
    let inherited = ancestry.summaries().flat_map(|base| &base.methods);
    let inherited = inherited.filter(|method| method.flags.is_virtual).count();
    if inherited + methods.iter().filter(|method| is_virtual(method)).count() > MAX_VIRTUALS {
        errors.on(&class.ident, format!("a class and its bases can have at most {MAX_VIRTUALS} virtual methods, counting each override; split the interface"));
        methods.retain(|method| !is_virtual(method));
    }
    methods.retain(|method| {
        let fits = !is_virtual(method) || method.name().len() <= MAX_NAME;
        if !fits {
            errors.on(
                &method.ident,
                format!(
                    "the name of a virtual method can have at most {MAX_NAME} bytes; shorten it"
                ),
            );
        }
        fits
    });
}
