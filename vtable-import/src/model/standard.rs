//! The standard library's classes that `vtable-rt` has a type for.

use crate::ast::{
    names::{name, scopes},
    record_of, type_of,
};
use clang::{Entity, Type, TypeKind};
use vtable_abi::{Abi, Target};

#[derive(Clone, Copy)]
pub enum Standard<'tu> {
    String,
    StringView,
    UniquePtr(Entity<'tu>),
    SharedPtr(Entity<'tu>),
}

/// Which of them the class is, and the module of `vtable_rt` that has it.
pub fn recognise(class: Entity<'_>, target: Target) -> Option<(Standard<'_>, &'static str)> {
    class.get_template().filter(|_| target.abi == Abi::Itanium)?;
    let scopes: Vec<_> = scopes(class).into_iter().filter_map(name).collect();
    let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
    let library = match scopes[..] {
        ["std", "__1"] => "libcxx",
        ["std"] | ["std", "__cxx11"] => "libstdcxx",
        _ => return None,
    };
    let arguments = type_of(class).get_canonical_type().get_template_argument_types()?;
    let arguments: Vec<_> = arguments.into_iter().collect::<Option<_>>()?;
    let (first, rest) = arguments.split_first()?;
    let is_default = |ty: &Type<'_>| {
        let template = record_of(*ty).map(crate::ast::names::qualified).unwrap_or_default();
        ["std::char_traits", "std::allocator", "std::default_delete"].contains(&&*template)
    };
    let is_char = matches!(first.get_kind(), TypeKind::CharS | TypeKind::CharU);
    let kind = match &*name(class).filter(|_| rest.iter().all(is_default))? {
        // Outside an inline namespace it is libstdc++'s old, reference-counted string.
        "basic_string" if is_char && scopes.len() == 2 => Standard::String,
        "basic_string_view" if is_char => Standard::StringView,
        "unique_ptr" => Standard::UniquePtr(record_of(*first)?),
        "shared_ptr" => Standard::SharedPtr(record_of(*first)?),
        _ => return None,
    };
    Some((kind, library))
}
