//! Virtual, static and ordinary methods.

use super::{
    INDENT, Writer,
    class::Owner,
    docs::docs,
    function::{Function, Source},
    safety::Hazard,
    signature::Refusal,
};
use crate::ast::{
    fields, is_accessible, is_deleted, is_final, is_override, is_protected, may_use, record_of,
    type_of,
};
use clang::Entity;
use std::collections::BTreeSet;
use vtable_abi::{Abi, Arch};

/// By custom these methods free their object, which no `&self` may outlive.
const RELEASING: [&str; 2] = ["release", "destroy"];

fn is_releasing(function: &Function) -> bool {
    RELEASING.contains(&&*function.name) && function.parameters.is_empty()
}

impl<'tu> Writer<'_, 'tu> {
    pub fn plain_method(
        &mut self,
        owner: &Owner<'tu>,
        method: Entity<'tu>,
        virtual_names: &BTreeSet<String>,
    ) -> Result<String, Refusal> {
        let (model, class) = (self.model, owner.class);
        let result = method.get_result_type().and_then(record_of);
        if method.is_variadic() && model.is_plain(class) {
            return Err("it is variadic, and its struct is plain data".into());
        }
        if method.is_static_method() && result.is_some_and(|result| self.returns_unlike_c(result)) {
            return Err("Microsoft returns its struct differently from C's".into());
        }
        let body = self.stand_in(owner, method);
        if body.is_none() {
            self.needs_shim(class, method)?;
        }
        let mut function = self.signature(method, method)?;
        let name = method.get_name().unwrap_or_default();
        if virtual_names.contains(&name) || virtual_names.contains(&function.name) {
            function.attribute.1.push(format!("name = {name:?}"));
        }
        if !method.is_static_method() {
            let is_exclusive = model.is_value(class) && !method.is_const_method();
            // A body that Rust can write frees nothing.
            let is_releasing = is_releasing(&function) && body.is_none();
            let receiver = match is_exclusive {
                _ if is_releasing && !model.is_plain(class) => "this: *mut Self",
                true => "&mut self",
                false => "&self",
            };
            function.parameters.insert(0, receiver.into());
            function.hazards.extend(is_releasing.then_some(Hazard::Release));
            let is_open = self.holds_pointer(type_of(class));
            function.hazards.extend(is_open.then_some(Hazard::OpenPointer));
        } else if method.get_result_type().is_some_and(|ty| self.is_object(ty))
            && result == Some(class)
        {
            function.attribute.1.push("static".into());
        }
        function.hazards.extend((function.name == "operator_new").then_some(Hazard::Evident));
        function.source = body.map_or_else(|| self.linked(class, method), Source::Rust);
        Ok(function.render())
    }

    /// Whether a static function returns it through a pointer, where C would use registers.
    fn returns_unlike_c(&self, result: Entity<'tu>) -> bool {
        let (model, target) = (self.model, self.model.ast.target);
        let fits = type_of(result)
            .get_sizeof()
            .is_ok_and(|size| size <= if target.arch == Arch::Aarch64 { 32 } else { 8 });
        let is_c = || {
            let is_open =
                fields(result).into_iter().all(|it| is_accessible(it) && !is_protected(it));
            is_open
                && type_of(result).is_pod()
                && model[result].bases.is_empty()
                && !model.ast.declares_constructors(result)
        };
        target.abi == Abi::Microsoft && model.is_plain(result) && fits && !is_c()
    }

    pub fn virtual_method(&mut self, owner: &Owner<'tu>, method: Entity<'tu>) -> String {
        let (model, class) = (self.model, owner.class);
        let name = &model.names[&method];
        let signature = self.signature(method, name.origin);
        let is_expressible = signature.is_ok();
        let is_new = !is_override(method);
        // There an override is not found through the table, so one that Rust cannot forward is not
        // inherited at all.
        let needs_symbol =
            !is_new && model.ast.target.abi == Abi::Microsoft && model[class].has_virtual_bases;
        let is_pure = method.is_pure_virtual_method() || (needs_symbol && !is_expressible);
        let body = (!is_pure).then(|| self.stand_in(owner, method)).flatten();
        let mut function = signature.unwrap_or_else(|reason| Function {
            docs: docs(
                INDENT,
                method,
                &[format!(
                    "This only keeps the slot of `{}`: {reason}.",
                    method.get_display_name().unwrap_or_default()
                )],
            ),
            attribute: ("method", Vec::new()),
            is_public: false,
            hazards: [Hazard::Evident].into(),
            name: name.rust.clone(),
            parameters: Vec::new(),
            result: String::new(),
            source: Source::Table,
        });
        let is_releasing = is_releasing(&function) && is_expressible;
        function.hazards.extend(is_releasing.then_some(Hazard::Release));
        function
            .parameters
            .insert(0, if is_releasing { "this: *mut Self" } else { "&self" }.into());

        let flags = [
            ("pure", is_pure),
            ("final", !is_pure && is_final(method)),
            ("const", is_new && method.is_const_method()),
        ];
        let mut options: Vec<_> =
            flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()).collect();
        if is_new {
            options.append(&mut function.attribute.1);
            options.extend(
                method
                    .get_name()
                    .filter(|cpp| *cpp != name.rust)
                    .map(|cpp| format!("name = {cpp:?}")),
            );
        }
        function.attribute = (if is_new { "virt" } else { "overrides" }, options);
        function.source = match body.filter(|_| is_expressible && !is_releasing) {
            Some(body) => Source::Rust(body),
            None if is_pure || is_deleted(method) => Source::Table,
            None if needs_symbol => self.linked(class, method),
            // A thunk written in Rust would lose the arguments that it does not know.
            None if !is_expressible && !is_new => Source::Table,
            None if model.ast.is_inline(method)
                && (self.has_key_function(class)
                    || !may_use(class, method)
                    || self.needs_shim(class, method).is_err()) =>
            {
                Source::Table
            }
            None => self.linked(class, method),
        };
        function.render()
    }
}
