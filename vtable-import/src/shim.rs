//! C++ that makes the compiler emit inline functions under their own symbols.
//!
//! It has no wrappers, and nothing in it runs. Rust calls the emitted function as it would call one
//! in the library, and the linker drops the rest.

use crate::{
    ast::{has_child, is_protected, names::spelled, type_of},
    model::Model,
};
use clang::{Entity, EntityKind};
use std::path::PathBuf;

const PRELUDE: &str = r#"#include <new>

// An unoptimised caller inlines nothing, so what it calls must be emitted.
#if defined(__clang__)
#define VTABLE_KEEP __attribute__((optnone, noinline))
#elif defined(__GNUC__)
#define VTABLE_KEEP __attribute__((optimize("O0"), noinline))
#else
#define VTABLE_KEEP
#pragma optimize("", off)
#endif
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
"#;

const HELPERS: &str = "template <class T> using vt_id = T;
template <class C, class F> using vt_member = F C::*;
";

#[derive(Default)]
pub struct Shim {
    keepers: Vec<String>,
}

impl Shim {
    pub fn is_empty(&self) -> bool {
        self.keepers.is_empty()
    }

    pub fn len(&self) -> usize {
        self.keepers.len()
    }

    pub fn keep<'tu>(&mut self, model: &Model<'_, 'tu>, class: Entity<'tu>, function: Entity<'tu>) {
        let ty = type_of(function).get_canonical_type();
        let types = ty.get_argument_types().unwrap_or_default();
        let types: Vec<_> = types.iter().map(|ty| portable(&ty.get_display_name())).collect();
        let is_protected = is_protected(function);
        match function.get_kind() {
            EntityKind::Constructor => {
                return self.keep_constructor(model, class, &types, is_protected);
            }
            EntityKind::Destructor => return self.keep_destructor(model, class, is_protected),
            _ => {}
        }
        let (alias, name) = match (function.get_kind(), ty.get_result_type()) {
            (EntityKind::ConversionFunction, Some(to)) => {
                (format!("using vt_to = {}; ", to.get_display_name()), "operator vt_to".into())
            }
            _ => (String::new(), function.get_name().unwrap_or_default()),
        };
        let signature = portable(&ty.get_display_name());
        // The address of a virtual method is only a slot, so that takes a call.
        let (parameters, body) = if function.is_virtual_method() {
            let (parameters, arguments) = forwarded(&types);
            let constness = if function.is_const_method() { "const " } else { "" };
            let reference = if ty.get_ref_qualifier() == Some(clang::RefQualifier::RValue) {
                "&&"
            } else {
                "&"
            };
            let object = format!("static_cast<{constness}vt_self{reference}>(self)");
            (
                format!("vt_self& self{parameters}"),
                format!("(void){object}.vt_class::{name}({arguments});"),
            )
        } else if function.is_static_method() {
            (format!("vt_id<{signature}>*& out"), format!("out = &vt_self::{name};"))
        } else {
            (format!("vt_member<vt_class, {signature}>& out"), format!("out = &vt_self::{name};"))
        };
        self.add(class, is_protected, &parameters, &(alias + &body));
    }

    pub fn keep_constructor<'tu>(
        &mut self,
        model: &Model<'_, 'tu>,
        class: Entity<'tu>,
        types: &[String],
        is_protected: bool,
    ) {
        let (parameters, arguments) = forwarded(types);
        let is_for_bases_only = is_protected || class.is_abstract_record();
        if !is_for_bases_only {
            let body = format!("::new (place) vt_class({arguments});");
            self.add(class, false, &format!("void* place{parameters}"), &body);
        }
        if is_for_bases_only || has_base_variants(model, class) {
            self.add_subclass(
                class,
                "",
                &format!("void*{parameters}"),
                &format!(" : vt_class({arguments})"),
            );
        }
    }

    pub fn keep_destructor<'tu>(
        &mut self,
        model: &Model<'_, 'tu>,
        class: Entity<'tu>,
        is_protected: bool,
    ) {
        self.add(class, is_protected, "vt_self& self", "self.vt_class::~vt_class();");
        if has_base_variants(model, class) {
            self.add_subclass(class, "~", "", "");
        }
    }

    /// A subclass with one constructor or destructor. Being abstract, it builds no virtual base.
    fn add_subclass(
        &mut self,
        class: Entity<'_>,
        tilde: &str,
        parameters: &str,
        initialiser: &str,
    ) {
        let (keeper, class) = (format!("vt_keep_{}", self.keepers.len()), spelled(class));
        let function = format!("{tilde}{keeper}({parameters})");
        self.keepers.push(format!(
            "struct {keeper} : {class} {{ using vt_class = {class}; virtual void vt_pure() = 0; VTABLE_KEEP {function}; }};\n\
             {keeper}::{function}{initialiser} {{}}\n"
        ));
    }

    /// `vt_self` is the class, or a subclass that may use its protected members.
    fn add(&mut self, class: Entity<'_>, is_protected: bool, parameters: &str, body: &str) {
        let (keeper, class) = (format!("vt_keep_{}", self.keepers.len()), spelled(class));
        let (base, own) = if is_protected {
            (format!(" : {class}"), &*keeper)
        } else {
            (String::new(), "vt_class")
        };
        self.keepers.push(format!(
            "struct {keeper}{base} {{ using vt_class = {class}; using vt_self = {own}; VTABLE_KEEP static void keep({parameters}); }};\n\
             void {keeper}::keep({parameters}) {{ {body} }}\n"
        ));
    }

    /// `None` if no function needs it.
    pub fn render(&self, headers: &[PathBuf]) -> Option<String> {
        let include = |header: &PathBuf| match std::path::absolute(header) {
            Ok(path) if path.is_file() => format!("#include \"{}\"\n", path.display()),
            _ => format!("#include <{}>\n", header.display()),
        };
        let (includes, keepers) =
            (headers.iter().map(include).collect::<String>(), self.keepers.join("\n"));
        // Several shims may meet in one program.
        let namespace = format!("vtable_shim_{:016x}", crate::stable_hash(&keepers));
        (!self.is_empty()).then(|| {
            format!(
                "// Written by vtable-import. It emits the inline functions that the Rust declarations call.\n\
                 {includes}{PRELUDE}\nnamespace {namespace} {{\n\n{HELPERS}\n{keepers}\n}}\n"
            )
        })
    }
}

/// Whether a subclass calls another constructor and destructor than a complete object does.
fn has_base_variants<'tu>(model: &Model<'_, 'tu>, class: Entity<'tu>) -> bool {
    model[class].has_virtual_bases && !has_child(class, EntityKind::FinalAttr)
}

/// Parameters of these types, each after a comma, and the arguments that pass them on.
fn forwarded(types: &[String]) -> (String, String) {
    let parameters = types.iter().enumerate().map(|(index, ty)| format!(", vt_id<{ty}>& a{index}"));
    let arguments =
        types.iter().enumerate().map(|(index, ty)| format!("static_cast<vt_id<{ty}>&&>(a{index})"));
    (parameters.collect(), arguments.collect::<Vec<_>>().join(", "))
}

/// A type without the spellings that only clang knows.
fn portable(ty: &str) -> String {
    ty.replace(" __attribute__((thiscall))", "").replace("__va_list_tag *", "__builtin_va_list")
}
