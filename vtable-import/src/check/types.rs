//! Compares a C++ type with the spelling of a Rust one.

use super::declared::Method;
use crate::{
    ast::{Ast, parameters, record_of, type_of},
    model::parts::measure,
};
use clang::{Entity, Type, TypeKind};
use vtable_abi::Os;

impl Method {
    pub fn could_take<'tu>(&self, ast: &Ast<'tu>, function: Entity<'tu>) -> bool {
        let types = parameters(function).into_iter().map(type_of);
        types.len() == self.parameters.len()
            && types.zip(&self.parameters).all(|(cpp, rust)| could_be(ast, cpp, rust))
    }

    /// A private method without parameters or a result may just hold a slot.
    pub fn could_hold_slot(&self) -> bool {
        !self.is_public && self.parameters.is_empty() && self.result.is_none()
    }

    /// What is wrong with its result, if anything.
    pub fn result_problem<'tu>(&self, ast: &Ast<'tu>, function: Entity<'tu>) -> Option<String> {
        let cpp = function.get_result_type()?;
        let is_void = cpp.get_canonical_type().get_kind() == TypeKind::Void;
        let fits = match self.result.as_deref() {
            Some("!") => true,
            None | Some("()") => is_void,
            Some(rust) => !is_void && could_be(ast, cpp, rust),
        };
        (!fits).then(|| format!("`{}` returns `{}` in C++", self.name, cpp.get_display_name()))
    }
}

/// False only if the spelling of the Rust type shows that it is passed differently.
fn could_be<'tu>(ast: &Ast<'tu>, cpp: Type<'tu>, rust: &str) -> bool {
    use TypeKind::*;
    let (cpp, word) = (cpp.get_canonical_type(), ast.target.pointer_size());
    let is_integer = cpp.is_integer() || cpp.get_kind() == Enum;
    let is_float = matches!(cpp.get_kind(), Float | Double | LongDouble);
    let integer = |size: usize| is_integer && measure(cpp).0 == size;
    let float = |size: usize| is_float && measure(cpp).0 == size;
    if rust.starts_with(['*', '&']) {
        return !is_integer && !is_float;
    }
    let path = rust.split('<').next().unwrap_or(rust).trim_end();
    match path.rsplit([':', ' ']).next().unwrap_or(path) {
        "bool" => cpp.get_kind() == Bool,
        "f32" | "c_float" => float(4),
        "f64" | "c_double" => float(8),
        "i8" | "u8" | "c_char" | "c_schar" | "c_uchar" => integer(1),
        "i16" | "u16" | "c_short" | "c_ushort" => integer(2),
        "i32" | "u32" | "c_int" | "c_uint" => integer(4),
        "i64" | "u64" | "c_longlong" | "c_ulonglong" => integer(8),
        "c_long" | "c_ulong" => integer(if ast.target.os == Os::Windows { 4 } else { word }),
        "isize" | "usize" => integer(word),
        "ByValue" | "Ctor" => record_of(cpp).is_some_and(|class| !ast.has_trivial_abi(class)),
        _ => true,
    }
}
