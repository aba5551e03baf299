//! C++ that makes the compiler emit inline functions under their own symbols.
//!
//! It has no wrappers, and nothing in it runs. Rust calls the emitted function as it would call one
//! in the library, and the linker drops the rest.

mod access;

use crate::{
    ast::{
        is_final, is_protected,
        names::{elaborated, spelled},
        type_of,
    },
    model::Model,
    naming::stable_hash,
};
pub use access::obstacle;
use access::{Aliases, is_hidden_assignment, named_by};
use clang::{Entity, EntityKind};
use std::path::{Path, PathBuf};

/// A function that is always inlined has no symbol. The spelling with underscores stays, for the
/// compiler's intrinsics.
const BEFORE_HEADERS: &str = "#define always_inline __unused__\n";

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
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
"#;

const HELPERS: &str = "template <class T> using vt_id = T;
template <class C, class F> using vt_member = F C::*;
";

#[derive(Default)]
pub struct Shim {
    keepers: Vec<String>,
    aliases: Aliases,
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
        let types: Vec<_> = types.iter().map(|ty| portable(&elaborated(*ty))).collect();
        let needs_subclass =
            is_protected(function) || named_by(function).into_iter().any(is_protected);
        match function.get_kind() {
            EntityKind::Constructor => {
                return self.keep_constructor(
                    model,
                    class,
                    &types,
                    needs_subclass,
                    is_protected(function),
                );
            }
            EntityKind::Destructor => return self.keep_destructor(model, class, needs_subclass),
            _ => {}
        }
        let (alias, name) = match (function.get_kind(), ty.get_result_type()) {
            (EntityKind::ConversionFunction, Some(to)) => {
                (format!("using vt_to = {}; ", elaborated(to)), "operator vt_to".into())
            }
            _ => (String::new(), function.get_name().unwrap_or_default()),
        };
        let signature = portable(&elaborated(ty));
        // Compilers differ on what is `noexcept` without saying so, such as `operator delete`.
        let signature = signature.trim_end_matches(" noexcept");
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
        // A subclass has an assignment of its own, which would hide this one.
        let using = if is_hidden_assignment(function) { "using vt_class::operator=; " } else { "" };
        self.add(class, needs_subclass.then_some(using), &parameters, &(alias + &body));
    }

    pub fn keep_constructor<'tu>(
        &mut self,
        model: &Model<'_, 'tu>,
        class: Entity<'tu>,
        types: &[String],
        needs_subclass: bool,
        is_protected: bool,
    ) {
        let (parameters, arguments) = forwarded(types);
        let is_for_bases_only = is_protected || class.is_abstract_record();
        if !is_for_bases_only {
            let body = format!("::new (place) vt_class({arguments});");
            self.add(
                class,
                needs_subclass.then_some(""),
                &format!("void* place{parameters}"),
                &body,
            );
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
        self.add(class, is_protected.then_some(""), "vt_self& self", "self.vt_class::~vt_class();");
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
        self.aliases.add(class);
        let (keeper, class) = (format!("vt_keep_{}", self.keepers.len()), spelled(class));
        let function = format!("{tilde}{keeper}({parameters})");
        self.keepers.push(format!(
            "struct {keeper} : {class} {{ using vt_class = {class}; virtual void vt_pure() = 0; VTABLE_KEEP {function}; }};\n\
             {keeper}::{function}{initialiser} {{}}\n"
        ));
    }

    /// `vt_self` is the class, or a `subclass` with those declarations that may use its protected members.
    fn add(&mut self, class: Entity<'_>, subclass: Option<&str>, parameters: &str, body: &str) {
        self.aliases.add(class);
        let keeper = format!("vt_keep_{}", self.keepers.len());
        let (base, own, members) = match subclass {
            Some(members) => (format!(" : {}", spelled(class)), &*keeper, members),
            None => (String::new(), "vt_class", ""),
        };
        let class = elaborated(type_of(class));
        self.keepers.push(format!(
            "struct {keeper}{base} {{ using vt_class = {class}; using vt_self = {own}; {members}VTABLE_KEEP static void vt_keep({parameters}); }};\n\
             void {keeper}::vt_keep({parameters}) {{ {body} }}\n"
        ));
    }

    /// `None` if no function needs it. `folder` is where it will be saved.
    pub fn render(&self, headers: &[PathBuf], folder: Option<&Path>) -> Option<String> {
        let include = |header: &PathBuf| match std::path::absolute(header) {
            Ok(path) if path.is_file() => {
                let relative = folder.and_then(|folder| relative(&path, folder));
                format!("#include \"{}\"\n", relative.unwrap_or(path).display())
            }
            _ => format!("#include <{}>\n", header.display()),
        };
        let includes: String = headers.iter().map(include).collect();
        let keepers = self.aliases.apply(self.keepers.join("\n"));
        // Several shims may meet in one program.
        let namespace = format!("vtable_shim_{:016x}", stable_hash(&keepers));
        (!self.is_empty()).then(|| {
            format!(
                "// Written by vtable-import. It emits the inline functions that the Rust declarations call.\n\
                 {BEFORE_HEADERS}{includes}{PRELUDE}\nnamespace {namespace} {{\n\n{HELPERS}\n{keepers}\n}}\n"
            )
        })
    }
}

/// `..` leads out of where a symbolic link points, so this goes by the real folders.
fn relative(header: &Path, folder: &Path) -> Option<PathBuf> {
    let header = header.parent()?.canonicalize().ok()?.join(header.file_name()?);
    pathdiff::diff_paths(header, folder.canonicalize().ok()?)
}

/// Whether a subclass calls another constructor and destructor than a complete object does.
fn has_base_variants<'tu>(model: &Model<'_, 'tu>, class: Entity<'tu>) -> bool {
    model[class].has_virtual_bases && !is_final(class)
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
