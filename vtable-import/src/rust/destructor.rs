//! The `drop` of a class.

use super::{
    Writer,
    class::Owner,
    docs::member_docs,
    function::{Function, Source},
};
use crate::{
    ast::{is_accessible, is_protected},
    model::Form,
};
use clang::Entity;
use vtable_abi::names::Special;

impl<'tu> Writer<'_, 'tu> {
    /// `declared` is `None` for an implicit one, which needs a `drop` only to destroy fields.
    pub fn destructor(
        &mut self,
        owner: &Owner<'tu>,
        declared: Option<Entity<'tu>>,
    ) -> Option<String> {
        let (model, class) = (self.model, owner.class);
        let is_sealed = model[class].form == Form::Sealed;
        if model.is_plain(class)
            || (model.ast.traits(class).trivial_destructor
                && declared.is_none_or(|it| !it.is_virtual_method()))
        {
            return None;
        }
        let overrides = model.inherits_virtual_destructor(class);
        let is_virtual =
            overrides || (!is_sealed && declared.is_some_and(|it| it.is_virtual_method()));
        let rust_destroys_members = !is_sealed && model.ast.has_trivial_fields(class);
        let source = match declared {
            None if rust_destroys_members => return None,
            None => {
                self.shim.keep_destructor(model, class, false);
                self.implicit_symbol(class, Special::Destructor { is_virtual })
                    .unwrap_or(Source::Table)
            }
            Some(own) if rust_destroys_members && model.ast.is_inline_and_empty(own) => {
                Source::Rust(String::new())
            }
            Some(own) => self.linked(class, own),
        };
        let flags = declared.map_or([false; 3], |it| {
            [is_virtual && it.is_pure_virtual_method(), is_protected(it), !is_accessible(it)]
        });
        let options = ["pure", "protected", "private"].into_iter().zip(flags).filter(|flag| flag.1);
        let mark = if overrides {
            "overrides"
        } else if is_virtual {
            "virt"
        } else {
            "method"
        };
        let function = Function {
            docs: declared.map(member_docs).unwrap_or_default(),
            attribute: (mark, options.map(|flag| flag.0.into()).collect()),
            is_public: false,
            hazards: [].into(),
            name: "drop".into(),
            parameters: vec!["&self".into()],
            result: String::new(),
            source,
        };
        Some(function.render())
    }
}
